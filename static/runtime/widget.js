/** @import { Answer, Field, Opening, Scripts, Supplier, Text, Value, Values, Wording } from "../types.d.ts" */
import { one } from "./dom.js";
import { attachFrame } from "./frame.js";
import { descriptionKey, layoutKey, tableKeys } from "./keys.js";
import { addressOf, expectation, parseValue } from "./link.js";
import { createPieces } from "./pieces.js";
import { createSchedules } from "./schedules.js";
import { letFingersScroll } from "./sliders.js";
import { createStatus, STALL_MS } from "./status.js";
import { createStore, nearestIndex, valueOf } from "./store.js";
import { createTexts } from "./texts.js";
import { afterPaint, once, pause } from "./timing.js";
import { openView } from "./view.js";

const RETRY_MS = 2000;

/**
 * @typedef {object} Host
 * @property {Supplier} supplier
 * @property {Scripts} scripts
 * @property {"window" | "frame" | "element" | "panel"} place
 * @property {string | null} linkBase the page that a copied link leads to; null for no such button
 * @property {(values: Values, text: Text) => void} [onLook] hears of each new view, language and theme
 *
 * @typedef {ReturnType<typeof mountWidget>} Widget
 *
 * @typedef {object} Context What a view needs of the widget.
 * @property {Opening["shell"]} shell
 * @property {Record<string, Field>} fields
 * @property {ReturnType<typeof createStore>} store
 * @property {ReturnType<typeof createPieces>} pieces
 * @property {ReturnType<typeof createSchedules>} schedules
 * @property {Supplier} supplier
 * @property {Scripts} scripts
 * @property {AbortSignal} signal
 * @property {() => void} redraw
 * @property {() => Promise<unknown>} bokeh
 * @property {(key: string) => Promise<any>} request
 * @property {(field: string, value: Value | undefined, control: HTMLInputElement) => void} choose
 */

/**
 * @param {HTMLElement | ShadowRoot} container
 * @param {Opening} opening
 * @param {Host} host
 */
export function mountWidget(container, opening, { supplier, scripts, place, linkBase, onLook }) {
  const { shell } = opening;
  container.innerHTML = shell.markup;
  const root = one(container, ".ns");
  root.classList.add(`in-${place}`);
  const defaults = /** @type {Values} */ (opening.values);
  const fields = withOpeningValues(shell.fields, defaults);
  const lifetime = new AbortController();
  const { signal } = lifetime;
  const darkScreen = matchMedia("(prefers-color-scheme: dark)");
  const browserLang = navigator.languages.map((tag) => tag.split("-")[0]).find((tag) => tag in shell.texts);
  /** What the surrounding page says, which a pinned value overrides. */
  const around = { lang: "", theme: "", tabbed: Object.keys(shell.views).length > 1 };

  /** @type {Text} */
  let words;
  /** @type {Text} */
  const text = (key, values) => words(key, values);
  /** @type {(answer: Answer, word?: Text) => Wording} A view may word a problem in its own way. */
  const explain = ({ refused, problem }, word = text) => () =>
    refused?.[root.lang] ?? word(`problem.${problem}`);

  const store = createStore(defaults);
  const pieces = createPieces(opening.answers, supplier, redraw);
  const schedules = createSchedules(opening, store, pieces, { text, explain, onChange: redraw });
  const status = createStatus(root, text, redraw);
  const showFrame = attachFrame(root, store, linkBase === null ? null : () => link(linkBase));
  /** @type {Record<string, ReturnType<typeof openView>>} */
  const views = {};
  /** @type {Map<string, (piece: unknown) => void>} */
  const requests = new Map();
  /** @type {Record<string, Values>} The last state of each view for which all had come. */
  const settled = {};
  let described = opening.schedule;
  let [framed, needed] = ["", ""];
  let scheduled = false;
  let fetchesAhead = false;
  let chartsLate = false;

  const bokeh = once(async () => {
    await afterPaint(); // the numbers come first
    const late = () => ((chartsLate = true), redraw());
    const stall = setTimeout(late, STALL_MS);
    let library;
    while (!signal.aborted && !(library = await supplier.bokeh().catch(late))) await pause(RETRY_MS);
    clearTimeout(stall);
    chartsLate = false;
    if (place !== "element") fetchesAhead = true;
    redraw();
    return library;
  });

  /** @type {Context} */
  const context = {
    shell,
    fields,
    store,
    pieces,
    schedules,
    supplier,
    scripts,
    signal,
    redraw,
    bokeh,
    request: (key) => new Promise((resolve) => (requests.set(key, resolve), redraw())),
    choose(name, value, control) {
      status.resolve(name);
      if (value !== undefined) store.set({ [name]: value });
      else {
        const given = control.value;
        const reason = () => ({ given, label: control.ariaLabel, reason: expectation(fields[name], text) });
        status.complain(name, () => text("bad_typed", reason()), control);
        control.value = valueOf(store.values, name);
      }
      update(); // at once, so that the work is done while the next frame is still to come
    },
  };

  /** The state as this page can show it, and the numbers that had to be changed for that. */
  function showable() {
    const values = { ...store.values };
    const { offers, parts } = shell.views[values.view];
    const theme = around.theme || (darkScreen.matches ? "dark" : "light");
    Object.assign(values, {
      lang: values.lang ?? (around.lang || browserLang || "en"),
      theme: values.theme ?? theme,
    });
    if (parts.length < 2 || !parts.includes(values.part ?? "")) values.part = null;
    const snapped = [];
    for (const [name, { kind, options }] of Object.entries(fields)) {
      const wanted = valueOf(values, name);
      if (offers[name] && !offers[name].includes(wanted)) Object.assign(values, { [name]: offers[name][0] });
      else if (kind === "number" && options.length && !supplier.computes && !options.includes(wanted)) {
        const shown = options[nearestIndex(options, wanted)];
        Object.assign(values, { [name]: shown });
        snapped.push({ name, wanted, shown });
      }
    }
    return { values, snapped };
  }

  /**
   * All that a state is drawn from, or null while something is missing.
   * @param {Values} values
   */
  function materials(values) {
    const keys = Object.entries(tableKeys(shell.views[values.view], values));
    const tables = Object.fromEntries(keys.map(([name, key]) => [name, pieces.peek(key)?.piece]));
    const description = schedules.describe(values.schedule);
    return description && Object.values(tables).every(Boolean) ? { values, description, tables } : null;
  }

  /**
   * While a state's tables are on their way, those that came last stand in, and all else follows the controls.
   * @param {Values} values
   */
  function standIn(values) {
    const last = settled[values.view];
    const decisive = [
      "schedule",
      ...Object.values(shell.views[values.view].tables).flatMap((table) => table.fields),
    ];
    return last &&
      materials({ ...values, ...Object.fromEntries(decisive.map((name) => [name, valueOf(last, name)])) });
  }

  /** A schedule that Python refuses gives way to the last good one. */
  function checkSchedule() {
    const given = store.values.schedule;
    const [known, answer] = [schedules.describe(given), pieces.peek(descriptionKey(given))];
    if (known) schedules.keep(described = known);
    else if (answer) {
      store.set({ schedule: described.id });
      status.complain(
        "schedule",
        () => text("bad_link", { name: "schedule", given, reason: explain(answer)() }),
      );
    }
  }

  function update() {
    if (signal.aborted) return;
    checkSchedule();
    const { values, snapped } = showable();
    if (framed !== (framed = [values.view, values.lang, values.theme, values.notes, around.tabbed].join())) {
      words = createTexts(values.lang, shell.texts);
      showFrame(values, text, around.tabbed);
      onLook?.(values, text);
    }
    const panel = one(root, `#${values.view}`);
    const keys = [layoutKey(values.view), ...Object.values(tableKeys(shell.views[values.view], values))];
    if (!schedules.describe(values.schedule)) keys.push(descriptionKey(values.schedule));
    if (needed !== (needed = keys.join())) pieces.forgetFailures();

    const layout = pieces.peek(keys[0])?.piece;
    const view = layout && (views[values.view] ??= openView(panel, layout, context));
    const ready = materials(values);
    const drawable = ready ?? standIn(values);
    if (ready) settled[values.view] = values;
    if (drawable && !schedules.describe(values.schedule)) schedules.keep(described = drawable.description);
    view?.showChoices(values, described);
    if (drawable) view?.draw(drawable.values, drawable.description, drawable.tables);

    const failure = fetchMissing([...keys, ...(view?.lacking ?? []), ...requests.keys()], values);
    const offer = schedules.pending();
    const outage = offer?.outage ?? pieces.outage();
    const remarks = snapped.filter(({ name }) => view?.hasControl(name)).map((facts) =>
      text("snapped", facts)
    );
    status.show(panel, {
      remarks: chartsLate ? [...remarks, text("charts_late")] : remarks,
      doing: offer?.doing() ?? (failure.waiting ? text("computing") : null),
      trouble: outage
        ? explain({ problem: outage })()
        : failure.answer
        ? explain(failure.answer, view?.text)()
        : null,
      outdated: !ready,
    });
    root.ariaBusy = String(Boolean(offer) || failure.waiting);
    if (ready && view && fetchesAhead) pieces.fetchPack(values.view);
  }

  /**
   * @param {string[]} keys
   * @param {Values} values
   */
  function fetchMissing(keys, values) {
    for (const [key, resolve] of requests) {
      const answer = pieces.peek(key);
      if (answer) resolve(answer.piece);
      if (answer?.piece) requests.delete(key); // a failed one stays, to be shown
    }
    const missing = [...new Set(keys)].filter((key) => !pieces.peek(key));
    pieces.want(missing, values.view, () => {
      if (materials(values)) settled[values.view] = values;
      status.progress();
      queueMicrotask(update); // so that the next question leaves at once
    });
    return { waiting: missing.length > 0, answer: keys.map(pieces.peek).find((each) => each && !each.piece) };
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
    requestAnimationFrame(() => signal.aborted || views[store.values.view]?.paint());
  }

  /** @param {string} base */
  function link(base) {
    const chosen = schedules.describe(store.values.schedule);
    const schedule = chosen ? (chosen.linkable ? chosen.id : undefined) : store.values.schedule;
    return addressOf(base, { ...store.values, schedule }, defaults);
  }

  store.subscribe((changes) => {
    Object.keys(changes).forEach(status.resolve);
    for (const key of requests.keys()) if (pieces.peek(key) && !pieces.peek(key)?.piece) requests.delete(key);
    redraw();
  });
  letFingersScroll(root);
  root.addEventListener("submit", (event) => event.preventDefault());
  for (const type of ["pointerdown", "keydown"]) {
    root.addEventListener(type, () => ((fetchesAhead = true), redraw()), { once: true });
  }
  darkScreen.addEventListener("change", redraw, { signal });

  return {
    root,
    store,
    link,
    start() {
      update();
      bokeh();
    },
    /**
     * Applies link parameters one by one. Null stands for the default, and other sites' names pass by.
     * @param {Iterable<[string, unknown]>} entries
     */
    apply(entries) {
      for (const [name, given] of entries) {
        if (!Object.hasOwn(fields, name)) continue;
        const value = given === null ? valueOf(defaults, name) : parseValue(given, fields[name]);
        status.resolve(name);
        if (value !== undefined) store.set({ [name]: value }, false);
        else {status.complain(name, () =>
            text("bad_link", { name, given, reason: expectation(fields[name], text) }));}
      }
    },
    /** @param {Partial<typeof around>} facts */
    follow(facts) {
      Object.assign(around, facts);
      if (!(around.lang in shell.texts)) around.lang = "";
      redraw();
    },
    remove() {
      lifetime.abort();
      pieces.withdraw();
      schedules.endOffer();
      status.progress();
      container.replaceChildren();
    },
  };
}

/**
 * A slider's usual values gain the one that the page opens with, so that it can be chosen again.
 * @param {Record<string, Field>} fields
 * @param {Values} values
 * @returns {Record<string, Field>}
 */
function withOpeningValues(fields, values) {
  const widened = Object.entries(fields).map(([name, field]) => {
    if (field.kind !== "number" || !field.options.length) return [name, field];
    const options = [...new Set([...field.options, valueOf(values, name)])].toSorted((a, b) => a - b);
    return [name, { ...field, options }];
  });
  return Object.fromEntries(widened);
}
