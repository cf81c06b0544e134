/** @import { DesignRules, Point, Ui } from "../../types.d.ts" */
import { make } from "../../runtime/dom.js";
import { signed } from "../../runtime/notation.js";
import { moved } from "./drawing.js";

/** @type {Record<string, Point>} In the least steps of t and λ. */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
/** How many of those steps an arrow makes without Shift. */
const STRIDE = [10, 2];

/**
 * The points of the curve as controls for mouse, finger and keyboard. Returns what puts them in their places.
 * @param {Ui<"design">} ui
 * @param {DesignRules} rules
 * @param {(points: Point[]) => void} onMove
 */
export function attachHandles(ui, rules, onMove) {
  const box = ui.find(".handles");
  const { fromPointer, toPixels, keepClear } = ui.plots.curve;
  /** @type {Point[]} */
  let points = [];

  /** @param {number} index */
  function handle(index) {
    const element = make(
      "div",
      { role: "slider", tabIndex: 0, ariaValueMin: "0", ariaValueMax: "1" },
      make("i"),
    );
    element.dataset.handle = String(index);
    /** @type {{ from: Point[], grip: Point } | null} A drag starts from the same points throughout, so it can be undone. */
    let drag = null;
    element.addEventListener("pointerdown", (event) => {
      if (event.button) return;
      element.setPointerCapture(event.pointerId);
      drag = { from: points, grip: fromPointer(event) };
    });
    element.addEventListener("pointermove", (event) => {
      if (!drag) return;
      const [{ from, grip }, now] = [drag, fromPointer(event)];
      if (now[0] === grip[0] && now[1] === grip[1] && points === from) return;
      const [t, logSnr] = from[index].map((value, axis) => value + now[axis] - grip[axis]);
      onMove(points = moved(from, index, [t, logSnr], rules));
    });
    element.addEventListener("lostpointercapture", () => (drag = null));
    element.addEventListener("keydown", (event) => {
      const arrow = ARROWS[event.key];
      if (!arrow || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      const [t, logSnr] = points[index].map((value, axis) =>
        value + arrow[axis] * (event.shiftKey ? 1 : STRIDE[axis]) * 10 ** -rules.decimals[axis]
      );
      onMove(points = moved(points, index, [t, logSnr], rules));
    });
    return element;
  }

  return (/** @type {Point[]} */ shown) => {
    points = shown;
    keepClear(points);
    if (box.children.length !== points.length) box.replaceChildren(...points.map((_, i) => handle(i)));
    points.forEach(([t, logSnr], i) => {
      const element = /** @type {HTMLElement} */ (box.children[i]);
      element.style.translate = toPixels(t, logSnr).map((pixels) => `${pixels}px`).join(" ");
      element.ariaLabel = ui.text("handle", { number: i + 1 });
      element.ariaValueNow = String(t);
      element.ariaValueText = `t = ${t}, λ = ${signed(logSnr)}`;
    });
  };
}
