/** @import { Box, Label, Line, Point } from "../types.d.ts" */
/** @import { Spot } from "./placing.js" */
import { makeSvg, renew } from "../runtime/dom.js";
import { createPlacer } from "./placing.js";

const MOTION_MS = 150;
const BOLD_FROM = 2.5;
/** In ems of the labels. */
const [MARKER_RADIUS, LEADING] = [0.7, 1.15];
/** @type {CanvasRenderingContext2D | null} */
let ruler = null;

/** @type {(spot: Spot, size: { width: number }) => boolean} A name changes its width when it turns bold. */
const fits = ({ box }, { width }) => Math.abs(box.right - box.left - width) < 0.5;

/**
 * The names of a chart's curves, and its other labels, as text over it.
 * @param {HTMLElement} element
 */
export function createLabels(element) {
  const sheet = element.appendChild(makeSvg("svg", { "aria-hidden": "true" }));
  /** @type {Map<string, Spot>} Where each name was, so that it stays there while its curve moves. */
  let spots = new Map();
  let placedAt = -Infinity;
  return {
    /** @param {(name: string) => string} colour A saved figure has no style sheet for its font and colours. */
    asSvg(colour) {
      const { fontFamily, fontSize } = getComputedStyle(sheet);
      const copy = makeSvg(
        "g",
        { "font-family": fontFamily, "font-size": fontSize },
        ...sheet.cloneNode(true).childNodes,
      );
      for (const shape of copy.children) {
        shape.setAttribute(
          shape.matches("text") ? "fill" : "stroke",
          colour(shape.getAttribute("data-ink") ?? ""),
        );
        shape.removeAttribute("style");
      }
      return copy;
    },
    forgetPlaces: () => spots.clear(),
    /**
     * @param {(Line & { labelColour?: string })[]} lines
     * @param {Label[]} labels
     * @param {Point[]} markers
     * @param {{ frame: Box, toPixels: (x: number, y: number) => Point, family: string, size: number }} sheetOf
     */
    place(lines, labels, markers, { frame, toPixels, family, size }) {
      const strokes = lines.map(({ x, y, label }) => ({
        points: Array.from(x, (each, i) => toPixels(each, y[i])),
        named: Boolean(label),
      }));
      const rings = markers.map((point) => ({
        points: ring(toPixels(...point), MARKER_RADIUS * size),
        named: false,
      }));
      const placer = createPlacer(frame, [...strokes, ...rings]);
      const before = spots;
      spots = new Map();
      // In a drag there is no time to search anew for names that can stay.
      const inMotion = performance.now() - placedAt < MOTION_MS;
      placedAt = performance.now();
      /** @type {SVGElement[]} */
      const drawn = [];

      /**
       * @param {string} text
       * @param {string} ink
       * @param {number} weight
       * @param {(size: { width: number, height: number }) => Spot | null} find
       * @param {string[]} rows the text, as it is broken
       */
      function add(text, ink, weight, find, rows = [text]) {
        const pen = ruler ??=
          /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
        pen.font = `${weight} ${size}px ${family}`;
        const width = Math.max(...rows.map((row) => pen.measureText(row.trim()).width));
        const spot = find({ width, height: rows.length * LEADING * size });
        if (!spot) return false;
        spots.set(text, spot);
        const inked = (/** @type {string} */ paint) => ({ "data-ink": ink, style: `${paint}:var(--${ink})` });
        if (spot.leader) {
          drawn.push(
            makeSvg("polyline", { points: spot.leader.join(" "), ...inked("stroke"), "stroke-width": 0.8 }),
          );
        }
        const place = { x: spot.box.left, y: spot.box.top + 0.87 * size };
        const below = rows.slice(1).map((row) => makeSvg("tspan", { x: place.x, dy: LEADING * size }, row));
        drawn.push(makeSvg("text", { ...place, ...inked("fill"), "font-weight": weight }, rows[0], ...below));
        return true;
      }

      const unplaced = [];
      const boldFirst = [...lines.entries()].toSorted(([, a], [, b]) => (b.width ?? 2) - (a.width ?? 2));
      for (const [index, { label, labelAt = 0.6, labelColour, colour: ink, width = 2 }] of boldFirst) {
        if (!label) continue;
        const last = before.get(label);
        const placed = add(
          label,
          labelColour ?? ink,
          width >= BOLD_FROM ? 600 : 400,
          (room) =>
            (inMotion && last && fits(last, room) && placer.again(last, index)) ||
            placer.alongStroke(room, index, last?.anchor ?? labelAt),
        );
        if (!placed && placer.isVisible(index)) unplaced.push(label);
      }
      for (const label of labels) {
        const { text, colour } = label;
        /** @param {{ width: number, height: number }} room */
        const find = (room) =>
          "at" in label
            ? placer.atPoint(room, toPixels(...label.at))
            : placer.inside(room, regionOf(label, frame, toPixels), label.corner);
        // On a phone, an upright band is narrower than its name.
        if (!add(text, colour, 400, find) && "x" in label) add(text, colour, 400, find, text.split(/(?<= )/));
      }
      sheet.dataset.unplaced = unplaced.join("\n");
      renew(sheet, drawn);
    },
  };
}

/**
 * @param {Point} centre
 * @param {number} radius
 * @returns {Point[]}
 */
const ring = ([x, y], radius) =>
  Array.from(
    { length: 9 },
    (_, i) => [x + radius * Math.cos(i * Math.PI / 4), y + radius * Math.sin(i * Math.PI / 4)],
  );

/**
 * @param {{ x?: [number, number], y?: [number, number] }} ranges
 * @param {Box} frame
 * @param {(x: number, y: number) => Point} toPixels
 * @returns {Box}
 */
function regionOf({ x, y }, frame, toPixels) {
  const xs = x?.map((each) => toPixels(each, NaN)[0]) ?? [frame.left, frame.right];
  const ys = y?.map((each) => toPixels(NaN, each)[1]) ?? [frame.top, frame.bottom];
  return {
    left: Math.max(frame.left, Math.min(...xs)),
    right: Math.min(frame.right, Math.max(...xs)),
    top: Math.max(frame.top, Math.min(...ys)),
    bottom: Math.min(frame.bottom, Math.max(...ys)),
  };
}
