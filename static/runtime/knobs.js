/** @import { Description, KnobSlider, Store } from "../types.d.ts" */
import { make, write } from "./dom.js";
import { showFill } from "./sliders.js";

const LOG_STEP = 0.01;
/** @type {Intl.NumberFormat | undefined} */
let plain;

/**
 * Sliders for the parameters of a schedule or the like, which fill in its description's template.
 * @param {HTMLElement} box
 * @param {Store} store
 * @param {"schedule" | "draw" | "weight"} field
 * @returns {(described: Pick<Description, "knobs" | "template">) => void}
 */
export function attachKnobs(box, store, field = "schedule") {
  /** @type {{ knob: KnobSlider, name: Text, slider: HTMLInputElement, label: HTMLElement, value: number }[]} */
  const rows = [];
  let template = "";
  let spelled = "";
  /** @type {object | null} */
  let shown = null;

  /** @param {(typeof rows)[number]} row */
  function showRow({ knob, slider, label, value }) {
    slider.value = String(knob.log ? Math.log10(value) : value);
    slider.ariaValueText = String(value);
    showFill(slider);
    plain ??= new Intl.NumberFormat("en", { maximumFractionDigits: 9, useGrouping: false });
    write(label, plain.format(value).replace("-", "−"));
  }

  /**
   * @param {(typeof rows)[number]} row
   * @param {KnobSlider} knob
   */
  function assign(row, knob) {
    const scale = knob.log
      ? [Math.log10(knob.low), Math.log10(knob.high), LOG_STEP]
      : [knob.low, knob.high, knob.step];
    const [min, max, step] = scale.map(String);
    Object.assign(row.slider, { name: knob.name, min, max, step });
    row.slider.dataset.knob = row.name.data = knob.name;
    row.knob = knob;
  }

  /** @param {KnobSlider} first */
  function addRow(first) {
    const [slider, label] = [make("input", { type: "range" }), make("b", { ariaHidden: "true" })];
    const row = { knob: first, name: new Text(), slider, label, value: first.value };
    slider.addEventListener("input", () => {
      const { knob } = row;
      const moved = knob.log ? Number((10 ** slider.valueAsNumber).toPrecision(3)) : slider.valueAsNumber;
      row.value = Math.min(knob.high, Math.max(knob.low, moved));
      showRow(row);
      spelled = rows.reduce(
        (text, each) => text.replace(`{${each.knob.name}}`, String(each.value)),
        template,
      );
      store.set({ [field]: spelled });
    });
    box.append(make("div", { className: "slider" }, make("label", {}, row.name, slider), label));
    return row;
  }

  return (described) => {
    // While a knob leads, the descriptions that come are of where it was.
    if (spelled ? store.values[field] === spelled : described === shown) return;
    [spelled, shown] = ["", described];
    if (described.template !== template) {
      template = described.template;
      // Rows are used again, as new sliders are slow to style and lay out.
      for (const { label } of rows.splice(described.knobs.length)) label.parentElement?.remove();
      described.knobs.forEach((knob, i) => assign(rows[i] ??= addRow(knob), knob));
    }
    rows.forEach((row, i) => showRow(Object.assign(row, { value: described.knobs[i].value })));
  };
}
