/** @import { Line, Plot, ResolutionScales, Ui } from "../../types.d.ts" */
import { onAxis } from "../../charts/snr-chart.js";

/** Where the axis of scales has its dash for none. */
const NONE = 1;
/** How far beyond its axis a curve is drawn: a logarithmic one has no place for 0 or ∞. */
const BEYOND = 1e3;

/**
 * Tints what lies under the noise.
 * @param {Ui<"resolution">} ui
 * @param {number} level
 */
export function drawDrowned({ plots: { scales: plot }, text }, level) {
  const { x, y } = plot.scales;
  plot.areas("drowned", [{ x: [x.start, x.end], y: [level, level], colour: "line", alpha: 0.35 }]);
  // Clear of the arrowheads at the edges.
  plot.labels("sides", [
    { text: text("scales.above"), colour: "muted", y: [level, y.end / 3], corner: [1, 0] },
    { text: text("scales.under"), colour: "muted", y: [y.start * 3, level], corner: [0, 1] },
  ]);
}

/**
 * The SNR of each scale, for the small copy and the large. Each one's finest scale above the noise is marked.
 * @param {Plot} plot
 * @param {{ spectrum: ResolutionScales, snr: number, finest: number, label: string }[]} copies
 * @param {string} tint
 */
export function drawScales(plot, copies, tint) {
  const { start, end } = plot.scales.y;
  /** @type {Pick<Line, "colour" | "width" | "dash">[]} */
  const looks = [{ colour: "ink", width: 1.5, dash: "dashed" }, { colour: tint, width: 3 }];
  const lines = copies.map(({ spectrum: { powers }, snr, label }, i) => ({
    x: Object.keys(powers).map(Number),
    y: Object.values(powers).map((power) =>
      Math.min(Math.max(power && power * snr, start / BEYOND), end * BEYOND)
    ),
    label,
    labelAt: 0.3,
    ...looks[i],
  })).toReversed();
  plot.lines("curves", lines);
  const points = lines.flatMap(({ x, y, colour }, i) =>
    x.map((n, j) => {
      const isFinest = n === copies.at(-1 - i)?.finest;
      return { x: n, ...onAxis(plot, y[j]), colour, size: (isFinest ? 14 : 8) - 2 * i };
    })
  );
  plot.keepClear(points.map((point) => [point.x, point.y]));
  plot.marks("points", {
    x: points.map((point) => point.x),
    y: points.map((point) => point.y),
    marker: points.map((point) => point.marker),
    colour: points.map((point) => point.colour),
    size: points.map((point) => point.size),
  });
}

/**
 * The finest scale above the noise, against t.
 * @param {Plot} plot
 * @param {Record<"small" | "large" | "shifted", number[]>} courses each at even steps of t
 * @param {Record<"small" | "large" | "shifted", string>} labels
 * @param {string} tint
 */
export function drawSurvivors(plot, courses, labels, tint) {
  /** @type {Line[]} */
  const lines = [
    { ...stairs(courses.large), colour: tint, width: 3, label: labels.large },
    { ...stairs(courses.shifted), colour: tint, width: 2, alpha: 0.6, label: labels.shifted, labelAt: 0.5 },
    {
      ...stairs(courses.small),
      colour: "ink",
      width: 1.5,
      dash: "dashed",
      label: labels.small,
      labelAt: 0.3,
    },
  ];
  plot.lines("curves", lines);
  plot.marks("ends", {
    x: 1,
    y: lines.map(({ y }) => y[y.length - 1]),
    colour: [tint, "paper", "ink"],
    edge: ["paper", tint, "ink"],
    size: [14, 9, 3],
    width: 1.5,
  });
}

/** @param {number[]} scales */
function stairs(scales) {
  const last = scales.length - 1;
  const corners = scales.flatMap((scale, i) =>
    i > 0 && i < last && scale === scales[i - 1] ? [] : [[i, scales[Math.max(i - 1, 0)]], [i, scale]]
  );
  return { x: corners.map(([i]) => i / last), y: corners.map(([, scale]) => scale || NONE) };
}
