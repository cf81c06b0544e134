import { listenToControls, showControls } from "./controls.js";
import { keepAddress, parseParameters } from "./link.js";
import { createPieces } from "./pieces.js";
import { createStatus } from "./status.js";
import { createStore, nearestIndex, throttled } from "./store.js";
import { attachHeader } from "./tabs.js";
import { createTexts, fillTexts, TRANSLATED } from "./texts.js";
import { openView } from "./views.js";

/**
 * Mounts the widget. `host.ask(question)`, if there is Python to ask, promises its answer.
 * `host.wholePage` hands it the document's address, title, language and background.
 */
export function mountWidget(container, { shell, pieces: firstPieces }, initial, host) {
  container.innerHTML = shell.markup;
  const root = container.querySelector(".ns");
  const { fields } = shell;
  if (!fields.schedule.options.includes(initial.schedule)) fields.schedule.options.push(initial.schedule);
  const store = createStore(initial);
  const pieces = createPieces(firstPieces, fields, host, redraw);
  const status = createStatus(root, redraw);
  const showHeader = attachHeader(root, store);
  const frameTexts = [...root.querySelectorAll(TRANSLATED)];
  const frameControls = [...root.querySelectorAll("[data-field]")];
  const panels = [...root.querySelectorAll("section")];
  const darkScreen = matchMedia("(prefers-color-scheme: dark)");
  const browserLang = navigator.languages.map((tag) => tag.split("-")[0]).find((tag) => tag in shell.texts);
  const fetchAhead = throttled(() => pieces.fetch(store.values, true), 30);
  const context = {
    shell,
    store,
    fields,
    host,
    redraw,
    request: (name) => pieces.request(store.values, name),
  };
  const views = {};
  let pageTheme = null;
  let framed = { key: null };
  let scheduled = false;

  function showFrame(values) {
    const text = createTexts(values.lang, shell.texts);
    root.lang = values.lang;
    root.style.colorScheme = values.theme;
    fillTexts(frameTexts, text);
    showControls(frameControls, values, fields, text);
    showHeader(values);
    for (const panel of panels) panel.hidden = panel.id !== values.view;
    if (host.wholePage) {
      document.title = text("title");
      document.documentElement.lang = values.lang;
      document.documentElement.style.colorScheme = values.theme;
      document.documentElement.style.background = shell.palette[values.theme].paper;
    }
    return { text, panel: panels.find((panel) => !panel.hidden) };
  }

  function update() {
    const values = { ...store.values };
    values.lang ??= browserLang ?? "en";
    values.theme ??= pageTheme ?? (darkScreen.matches ? "dark" : "light");
    // A file holds the usual step counts and the one it was exported with.
    const counts = [...fields.steps.options, initial.steps];
    if (!host.ask) values.steps = counts[nearestIndex(counts, values.steps)];
    const key = [values.view, values.lang, values.theme].join();
    if (key !== framed.key) framed = { key, ...showFrame(values) };
    const layout = pieces.layout(values.view);
    const tables = pieces.tables(values);
    if (layout) views[values.view] ??= openView(framed.panel, layout, context);
    views[values.view]?.update(values, tables);
    status.show(framed.panel, tables ? null : pieces.progress(values), framed.text);
    if (!tables) pieces.fetch(store.values, false);
    else if (views[values.view].isDrawn) fetchAhead();
  }

  /** However many changes come in a frame, it is painted once, so there is never a backlog. */
  function redraw() {
    if (scheduled) return;
    scheduled = true;
    requestAnimationFrame(() => {
      scheduled = false;
      update();
    });
    // Bokeh takes new data in promises, which have settled by the frame's next callback.
    requestAnimationFrame(() => views[store.values.view]?.paint());
  }

  function applyParameters(entries) {
    const { values, refused } = parseParameters(entries, fields, Boolean(host.ask));
    store.set(values);
    status.refuse(refused);
  }

  let schedule = initial.schedule;
  store.subscribe((changes) => {
    if (host.ask && changes.schedule && schedule.includes(":")) pieces.forget(schedule);
    schedule = store.values.schedule;
    redraw();
  });
  listenToControls(root, store, fields);
  // At once, so that the work is done while the next frame is still to come.
  for (const type of ["input", "change"]) root.addEventListener(type, update);
  darkScreen.addEventListener("change", redraw);

  return {
    root,
    store,
    status,
    applyParameters,
    /** Reads the address, where the widget owns it, and draws. */
    start() {
      if (host.wholePage) {
        if (window === parent) keepAddress(store, fields, initial);
        applyParameters(new URLSearchParams(location.search));
      }
      update();
    },
    /** The theme to follow in place of the browser's, unless one is pinned. */
    followTheme(theme) {
      pageTheme = Object.hasOwn(shell.palette, theme) ? theme : null;
      redraw();
    },
    forgetFile() {
      pieces.forget("file");
      redraw();
    },
  };
}
