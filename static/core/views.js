import { attachPlayer, showControls } from "./controls.js";
import { mountPlot } from "./plots.js";
import { createTexts, fillTexts, scheduleName, TRANSLATED, write } from "./texts.js";

const scripts = {};

/**
 * `setUp(ui)` runs for each language and theme, and returns `draw(state, tables, changed)`.
 * `changed(...fields)` tells which parts of the last drawing are out of date.
 */
export function defineView(name, setUp) {
  scripts[name] = setUp;
}

/** Puts a view's markup into its panel, and returns what keeps it up to date. */
export function openView(panel, layout, widget) {
  const { shell, store, fields, redraw } = widget;
  const form = panel.firstElementChild;
  form.innerHTML = layout.markup;
  const all = (selector) => [...form.querySelectorAll(selector)];
  const controls = all("[data-field]");
  for (const button of all("[data-play]")) attachPlayer(button, store, fields);
  let mounted = { look: null, plots: {} };
  let mounting = false;
  let drawn = null;

  async function mount(look, { lang, theme }) {
    mounting = true;
    mounted.listeners?.abort();
    for (const plot of Object.values(mounted.plots)) plot.remove();
    const text = createTexts(lang, layout.texts, shell.texts);
    fillTexts(all(TRANSLATED), text);
    const palette = shell.palette[theme];
    const swaps = new Map(Object.entries(shell.palette.light).map(([name, hex]) => [hex, palette[name]]));
    const style = { text, recolour: (hex) => swaps.get(hex) ?? hex };
    const mountOne = async (box) => [
      box.dataset.plot,
      await mountPlot(box, layout.figures[box.dataset.plot], style),
    ];
    const plots = Object.fromEntries(await Promise.all(all("[data-plot]").map(mountOne)));
    const listeners = new AbortController();
    const refresh = () => {
      drawn = null;
      redraw();
    };
    for (const plot of Object.values(plots)) plot.onResize(refresh);
    const colour = (name) => palette[name.split(":")[0]] ?? palette.other;
    const ui = {
      ...widget,
      ...outputs(form, text),
      form,
      plots,
      text,
      colour,
      refresh,
      signal: listeners.signal,
    };
    mounted = { look, text, colour, plots, listeners, draw: scripts[panel.id](ui) };
    mounting = false;
    refresh();
  }

  return {
    update(values, tables) {
      const look = `${values.lang} ${values.theme}`;
      if (look !== mounted.look && !mounting) mount(look, values);
      if (mounting) return;
      showControls(controls, values, fields, mounted.text);
      if (!tables) return;
      const tint = mounted.colour(values.schedule);
      const state = { ...values, tint, name: scheduleName(values.schedule, values.file, mounted.text) };
      const now = { ...state, ...tables };
      const changed = (...names) => !drawn || names.some((name) => drawn[name] !== now[name]);
      if (!changed(...Object.keys(now))) return;
      if (changed("tint")) form.style.setProperty("--tint", tint);
      mounted.draw(state, tables, changed);
      drawn = now;
    },
    /** Bokeh would paint a frame later, and skip every other frame of an animation. */
    paint() {
      if (!mounting) for (const plot of Object.values(mounted.plots)) plot.view.paint();
    },
    get isDrawn() {
      return drawn !== null;
    },
  };
}

function outputs(form, text) {
  const find = (selector) => form.querySelector(selector);
  return {
    find,
    readouts(values) {
      for (const [name, value] of Object.entries(values)) write(find(`[data-readout="${name}"]`), value);
    },
    rename: (readout, label) => write(find(`[data-readout="${readout}"]`).previousElementSibling, label),
    /** A note is a `heading` and one or more texts of the catalogue, all filled from `values`. */
    note(heading, bodies, values, name = "note") {
      const note = find(`[data-note="${name}"]`);
      write(note.firstElementChild, text(heading, values));
      write(
        note.lastElementChild,
        bodies
          .filter(Boolean)
          .map((key) => text(key, values))
          .join(" "),
      );
      return note;
    },
  };
}
