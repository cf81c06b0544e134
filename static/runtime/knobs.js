/** @import { Description, KnobSlider, Store } from "../types.d.ts" */
import { make, write } from "./dom.js";
import { showFill } from "./sliders.js";

const LOG_STEP = 0.01;

/**
 * Sliders for the parameters of a schedule or the like, which fill in its description's template.
 * @param {HTMLElement} box
 * @param {Store} store
 * @param {"schedule" | "draw" | "weight"} field
 * @returns {(described: Pick<Description, "knobs" | "template">) => void}
 */
export function attachKnobs(box, store, field = "schedule") {
  /** @type {{ knob: KnobSlider, slider: HTMLInputElement, label: HTMLElement, value: number }[]} */
  let rows = [];
  let template = "";
  let spelled = "";

  /** @param {(typeof rows)[number]} row */
  function showRow({ knob, slider, label, value }) {
    slider.value = String(knob.log ? Math.log10(value) : value);
    slider.ariaValueText = String(value);
    showFill(slider);
    write(
      label,
      value.toLocaleString("en", { maximumFractionDigits: 9, useGrouping: false }).replace("-", "−"),
    );
  }

  /** @param {KnobSlider} knob */
  function addRow(knob) {
    const scale = knob.log
      ? [Math.log10(knob.low), Math.log10(knob.high), LOG_STEP]
      : [knob.low, knob.high, knob.step];
    const [min, max, step] = scale.map(String);
    const slider = make("input", { type: "range", name: knob.name, min, max, step });
    slider.dataset.knob = knob.name;
    const row = { knob, slider, label: make("b", { ariaHidden: "true" }), value: knob.value };
    slider.addEventListener("input", () => {
      const moved = knob.log ? Number((10 ** slider.valueAsNumber).toPrecision(3)) : slider.valueAsNumber;
      row.value = Math.min(knob.high, Math.max(knob.low, moved));
      showRow(row);
      spelled = rows.reduce(
        (text, each) => text.replace(`{${each.knob.name}}`, String(each.value)),
        template,
      );
      store.set({ [field]: spelled });
    });
    box.append(make("div", { className: "slider" }, make("label", {}, knob.name, slider), row.label));
    return row;
  }

  return (described) => {
    // While a knob leads, the descriptions that come are of where it was.
    if (spelled && store.values[field] === spelled) return;
    spelled = "";
    if (described.template !== template) {
      template = described.template;
      box.replaceChildren();
      rows = described.knobs.map(addRow);
    }
    rows.forEach((row, i) => showRow(Object.assign(row, { value: described.knobs[i].value })));
  };
}
