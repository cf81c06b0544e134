import { written } from "./packing.js";
import { snap } from "./store.js";

/** Draws the chosen schedule in bold. `before` is a curve to keep, faint, where it has moved from. */
export function drawCurve(plot, curve, { tint, name }, before = null) {
  const lines = before ? [before, curve] : [curve];
  plot.set("curves", {
    t: lines.map((line) => line.t),
    snr: lines.map((line) => line.snr),
    colour: tint,
    width: lines.map((line) => (line === curve ? 3 : 1.25)),
    alpha: lines.map((line) => (line === curve ? 1 : 0.55)),
  });
  if (curve.crossing) plot.set("crossing", { ...curve.crossing, colour: tint });
  else plot.clear("crossing");
  for (const part of ["name", "pole"]) {
    if (curve.name) plot.set(part, { ...curve.name, text: name, colour: tint });
    else plot.clear(part);
  }
}

/** Where an SNR is drawn: a dot in its place, or an arrowhead at the edge that it lies beyond. */
export function onAxis(plot, snr) {
  const { start, end } = plot.view.model.y_range;
  if (snr > end) return { y: end, marker: "triangle" };
  return snr < start ? { y: start, marker: "inverted_triangle" } : { y: snr, marker: "circle" };
}

/** Marks a sampler's network calls. */
export function drawNodes(plot, nodes) {
  const [t, snr] = [nodes.t, nodes.snr].map((column) => written(column).map(Number));
  const spots = snr.map((height) => onAxis(plot, height));
  const size = Math.max(2, Math.min(8, 34 / Math.sqrt(t.length)));
  plot.set("nodes", {
    x: t,
    y: spots.map((spot) => spot.y),
    marker: spots.map((spot) => spot.marker),
    size: spots.map((spot) => (spot.marker === "circle" ? size : size + 3)),
  });
}

/** A click or a drag on the chart sets t. A finger must first move sideways, or it is scrolling. */
export function dragSetsTime({ element, view }, { store, fields, signal }) {
  const setTime = ({ clientX }) => {
    const t = view.frame.x_scale.invert(clientX - element.getBoundingClientRect().left);
    store.set({ t: snap(Math.min(1, Math.max(0, t)), fields.t.step) });
  };
  const on = (type, listener) => element.addEventListener(type, listener, { signal });
  let down = null;
  on("pointerdown", (event) => {
    if (event.button) return;
    down = event;
    element.setPointerCapture(event.pointerId);
    if (event.pointerType !== "touch") setTime(event);
  });
  on("pointermove", (event) => {
    if (!down) return;
    const sideways = Math.abs(event.clientX - down.clientX) > Math.abs(event.clientY - down.clientY) + 4;
    if (event.pointerType !== "touch" || sideways) setTime(event);
  });
  on("pointerup", (event) => down && setTime(event));
  on("lostpointercapture", () => (down = null));
}
