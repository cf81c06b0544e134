import { parseValue } from "./link.js";
import { nearestIndex, snap } from "./store.js";
import { scheduleName, write } from "./texts.js";

const PLAY_MS = 8000;

function valueOf(control, field) {
  if (control.type === "checkbox") return control.checked;
  if ("indexed" in control.dataset) return field.options[control.valueAsNumber];
  return control.matches("select, [type=radio]") ? control.value : parseValue(control.value, field);
}

/** Lets every control under `root` that has a `data-field` set that field. */
export function listenToControls(root, store, fields) {
  for (const type of ["input", "change"]) {
    root.addEventListener(type, ({ target }) => {
      const { field } = target.dataset;
      // A typed number counts when it is finished; every other control, as it moves.
      if (!field || (target.type === "number") !== (type === "change")) return;
      const value = valueOf(target, fields[field]);
      if (value === undefined) target.value = store.values[field];
      else store.set({ [field]: value });
    });
  }
  root.addEventListener("submit", (event) => event.preventDefault());
}

/** The menu of schedules gains the visitor's own: a file, or a named one with other parameters. */
function offerOwnSchedules(menu, { schedule, file }, text) {
  const own = [file && "file", schedule.includes(":") && schedule].filter(Boolean);
  const options = own.map(
    (value) => new Option(`${scheduleName(value, file, text)} ${value.split(":")[1] ?? ""}`.trim(), value),
  );
  const before = [...menu.querySelectorAll(".own")];
  if (
    String(before.map((option) => option.value + option.text)) ===
    String(options.map((o) => o.value + o.text))
  ) {
    return;
  }
  for (const option of before) option.remove();
  for (const option of options) menu.appendChild(option).className = "own";
}

export function showFill({ style, value, min, max }) {
  style.setProperty("--filled", (value - min) / (max - min));
}

function showSlider(slider, value, { options }) {
  slider.value = "indexed" in slider.dataset ? nearestIndex(options, value) : value;
  showFill(slider);
  const label = slider.closest(".slider").querySelector("[data-shows]");
  const shown = label && "indexed" in slider.dataset ? options[slider.value] : label ? slider.value : value;
  slider.setAttribute("aria-valuetext", shown);
  if (label) write(label, shown);
}

export function showControls(controls, values, fields, text) {
  for (const control of controls) {
    const { field } = control.dataset;
    const value = values[field];
    if (control.type === "checkbox") control.checked = value;
    else if (control.type === "radio") control.checked = control.value === value;
    else if (control.type === "range") showSlider(control, value, fields[field]);
    else if (field === "schedule") {
      offerOwnSchedules(control, values, text);
      control.value = [...control.options].some((option) => option.value === value) ? value : "";
      control.classList.toggle("chosen", control.value !== "");
    } else if (control.dataset.shown !== String(value)) {
      control.value = control.dataset.shown = value; // only then, or a redraw would wipe what is being typed
    }
  }
}

/** Runs a field to its end. Any other change of that field, or of the view, pauses it. */
export function attachPlayer(button, store, fields) {
  const field = button.dataset.play;
  const {
    bounds: [low, high],
    step,
  } = fields[field];
  let run = null;
  const setRun = (next) => {
    run = next;
    button.setAttribute("aria-pressed", Boolean(run));
  };
  const advance = (current, now) => {
    if (run !== current) return;
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const share = Math.max(0, now - run.began) / PLAY_MS;
    const moved = (calm ? Math.floor(share * 10) / 10 : share) * (high - low);
    run.value = Math.min(high, snap(run.from + moved, step));
    store.set({ [field]: run.value });
    if (current.value === high) setRun(null);
    else requestAnimationFrame((time) => advance(current, time));
  };
  button.addEventListener("click", () => {
    const from = store.values[field] < high ? store.values[field] : low;
    setRun(run ? null : { from, began: performance.now() });
    if (run) advance(run, run.began);
  });
  store.subscribe((changes) => {
    if (run && ("view" in changes || (field in changes && changes[field] !== run.value))) setRun(null);
  });
  setRun(null);
}
