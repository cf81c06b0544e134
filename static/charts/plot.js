/** @import { Area, Band, Dots, Drawing, Label, Line, Look, Marks, Point } from "../types.d.ts" */
/** @import { Figure } from "./bokeh.js" */
/** @import { Pen } from "./layers.js" */
import { make, makeSvg, write } from "../runtime/dom.js";
import { afterPaint } from "../runtime/timing.js";
import { mountFigure } from "./bokeh.js";
import { areAlike, circlesOf, createDotPainter } from "./dots.js";
import { measure, projection, shareOn, sizeOf, valueOn } from "./geometry.js";
import { createLabels } from "./labels.js";
import { areaColumns, lineColumns, markColumns } from "./layers.js";

/** The size of the labels at which widths and sizes are as a view gives them. */
const USUAL_FONT = 12;
const REST_MS = 200;

/**
 * A chart on the page. It takes data at once, and Bokeh draws it when BokehJS is here and the box is in view.
 * @param {HTMLElement} element
 * @param {Drawing} drawing
 * @param {Look & { bands: Band[], signal: AbortSignal, refresh: () => void, redraw: () => void, bokeh: () => Promise<unknown> }} view
 */
export function createPlot(element, drawing, { text, colour, bands, signal, refresh, redraw, bokeh }) {
  const scales = { x: { ...drawing.x }, y: { ...drawing.y } };
  const stage = element.appendChild(make("div", { className: "stage", lang: "und" }));
  const names = createLabels(element);
  // As text of the page, it changes its language without a repaint.
  const title = element.appendChild(make("p", { className: "axis-title" }));
  /** @type {Map<string, { columns: (pen: Pen) => Record<string, unknown[]>, strokes: Line[] }>} */
  const layers = new Map();
  /** @type {Map<string, { dots: Dots, canvas: HTMLCanvasElement, paint: ReturnType<typeof createDotPainter> }>} */
  const clouds = new Map();
  /** @type {Map<string, Label[]>} */
  const labels = new Map();
  /** @type {Point[]} */
  let markers = [];
  const stale = { layers: new Set(), clouds: new Set(), labels: true, style: true };
  /** @type {ReturnType<typeof measure> | null} */
  let sheet = null;
  /** @type {Figure | null} */
  let figure = null;
  let mounting = false;
  let unpainted = false;
  let inSight = true;
  let catchUp = 0;

  const measured = () => (sheet ??= measure(element, drawing));

  function recolour() {
    Object.assign(stale, { layers: new Set(layers.keys()), clouds: new Set(clouds.keys()), style: true });
  }

  function invalidate() {
    recolour();
    stale.labels = true;
  }

  const observer = new ResizeObserver(() => {
    if (
      !element.clientWidth || (sheet?.width === element.clientWidth && sheet.height === element.clientHeight)
    ) return;
    sheet = null;
    names.forgetPlaces();
    invalidate();
    refresh();
  });
  const sight = new IntersectionObserver((entries) => {
    inSight = entries.at(-1)?.isIntersecting ?? true;
    if (inSight && catchUp) redraw();
  }, { rootMargin: "50px" });
  for (const each of [observer, sight]) {
    each.observe(element);
    signal.addEventListener("abort", () => each.disconnect());
  }

  /** Out of sight, a chart waits for the controls to rest, which leaves the frame to those in sight. */
  function flush() {
    clearTimeout(catchUp);
    catchUp = 0;
    if (inSight) handOver();
    else if (!figure || stale.style || stale.layers.size || stale.clouds.size || stale.labels) {
      catchUp = setTimeout(() => ((catchUp = 0), handOver()), REST_MS);
    }
    if (catchUp) element.ariaBusy = "true";
  }

  /**
   * @param {string} name
   * @param {(pen: Pen) => Record<string, unknown[]>} columns
   * @param {Line[]} strokes what labels name or avoid
   */
  function setLayer(name, columns, strokes) {
    if (strokes.length || layers.get(name)?.strokes.length) stale.labels = true;
    layers.set(name, { columns, strokes });
    stale.layers.add(name);
  }

  /** @param {Pick<Figure, "style" | "fill">} target */
  function feed(target) {
    const { borders, family, size } = measured();
    const pen = { colour, zoom: size / USUAL_FONT, scales };
    if (stale.style) {
      target.style({ borders, ranges: scales, font: { family, size, colour: colour("muted") } });
      if (drawing.bands) target.fill("bands", areaColumns(bands.map(bandArea), pen));
    }
    for (const [name, { columns }] of layers) if (stale.layers.has(name)) target.fill(name, columns(pen));
    stale.layers.clear();
    stale.style = false;
  }

  /**
   * @param {Band} band
   * @returns {Area}
   */
  function bandArea({ regime, low, high }) {
    const tint = { colour: `${regime}-band`, alpha: 1 };
    if (drawing.bands === "x") return { x: [low, high], y: [scales.y.end, scales.y.end], ...tint };
    return { x: [scales.x.start, scales.x.end], y: [high, high], base: [low, low], ...tint };
  }

  /** Hands over all that has changed. */
  function handOver() {
    element.ariaBusy = null;
    if (element.hidden || signal.aborted) return;
    const { frame, family, size, drawable } = measured();
    if (!drawable) return;
    for (const [name, { dots, canvas, paint }] of clouds) {
      if (!stale.clouds.delete(name)) continue;
      const [width, height] = sizeOf(frame);
      canvas.style.cssText = `left:${frame.left}px;top:${frame.top}px;width:${width}px;height:${height}px`;
      paint(dots, [width, height], shareOn(scales.x), shareOn(scales.y));
    }
    if (!figure) return void (mounting || mount());
    unpainted ||= stale.style || stale.layers.size > 0;
    feed(figure);
    if (!stale.labels) return;
    stale.labels = false;
    write(title, drawing.title && text(drawing.title));
    Object.assign(title.style, { left: `${frame.left}px`, width: `${sizeOf(frame)[0]}px` });
    const strokes = [...layers.values()].flatMap((layer) => layer.strokes);
    names.place(strokes, [...labels.values()].flat(), markers, {
      frame,
      toPixels: projection(scales, frame),
      family,
      size,
    });
  }

  async function mount() {
    mounting = true;
    const [library] = await Promise.all([bokeh(), afterPaint()]); // a new tab's numbers come first
    if (signal.aborted) return;
    figure = await mountFigure(library, stage, drawing.bokeh, signal, feed);
    element.dataset.drawn = "";
    redraw();
  }

  return {
    element,
    scales,
    /** @type {(x: number, y: number) => Point} */
    toPixels: (x, y) => projection(scales, measured().frame)(x, y),
    /**
     * The x and y under a pointer, which may lie outside the frame.
     * @param {{ clientX: number, clientY: number }} pointer
     * @returns {Point}
     */
    fromPointer({ clientX, clientY }) {
      const { x, y } = element.getBoundingClientRect();
      const { frame } = measured();
      const [width, height] = sizeOf(frame);
      return [
        valueOn(scales.x, (clientX - x - frame.left) / width),
        valueOn(scales.y, (frame.bottom + y - clientY) / height),
      ];
    },
    /**
     * @param {string} layer
     * @param {Line[]} lines
     */
    lines: (layer, lines) =>
      setLayer(layer, (pen) => lineColumns(lines, pen), lines.filter((line) => !line.loose)),
    /**
     * @param {string} layer
     * @param {Area[]} areas
     */
    areas: (layer, areas) => setLayer(layer, (pen) => areaColumns(areas, pen), areas),
    /**
     * @param {string} layer
     * @param {Marks | null} marks
     */
    marks: (layer, marks) => setLayer(layer, (pen) => markColumns(marks, pen), []),
    /**
     * Clouds need no layer. They lie under all layers, each over those named before it.
     * @param {string} name
     * @param {Dots} dots
     */
    dots(name, dots) {
      const before = clouds.get(name);
      if (before && areAlike(before.dots, dots)) return;
      const canvas = before?.canvas ?? element.insertBefore(make("canvas"), stage);
      canvas.dataset.dots = name;
      element.classList.toggle("clouded", true);
      clouds.set(name, { dots, canvas, paint: before?.paint ?? createDotPainter(canvas, colour) });
      stale.clouds.add(name);
    },
    /**
     * Labels that name no curve. They are placed after those that do, in the order of their groups.
     * @param {string} group
     * @param {Label[]} given
     */
    labels(group, given) {
      if (given.length || labels.get(group)?.length) stale.labels = true;
      labels.set(group, given);
    },
    /**
     * Labels keep off a marker or a handle at each of these points.
     * @param {Point[]} points
     */
    keepClear(points) {
      markers = points;
      stale.labels = true;
    },
    /**
     * @param {"x" | "y"} axis
     * @param {number} start
     * @param {number} end
     */
    range(axis, start, end) {
      if (scales[axis].start === start && scales[axis].end === end) return;
      Object.assign(scales[axis], { start, end });
      invalidate();
    },
    recolour,
    reword: () => void (stale.labels = true),
    flush,
    /** @param {boolean} resting A resting chart gives up its pixels, which are most of its memory. */
    rest(resting) {
      for (const [name, cloud] of clouds) {
        if (!resting) stale.clouds.add(name);
        else [cloud.canvas.width, cloud.paint] = [0, createDotPainter(cloud.canvas, colour)];
      }
      if (!resting) handOver();
      figure?.rest(resting);
    },
    paint() {
      if (unpainted) figure?.paint();
      unpainted = false;
    },
    /** The chart as vectors, in the coordinates of its box. */
    asSvg() {
      const { frame } = measured();
      const circles = [...clouds.values()].flatMap(({ dots }) =>
        circlesOf(dots, frame, projection(scales, frame), colour)
      );
      return makeSvg("g", {}, ...circles, figure?.asSvg() ?? "", names.asSvg(colour));
    },
  };
}
