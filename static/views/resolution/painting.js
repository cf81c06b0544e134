/** @import { ResolutionScales } from "../../types.d.ts" */
/** @import { Copies } from "./copies.js" */
import { copyAt, varianceAt } from "./copies.js";
import { noiseCopies } from "./noise.js";

/** @typedef {{ signal: number, noise: number }} Weights */

const GREY = 127.5;
/** Grey levels to a unit of x_t, at least, so that a dark or flat picture shows its noise too. */
const LEAST_CONTRAST = 48;
export const FINEST_PAINTED = 512;

/** @type {Copies | undefined} */
let noises;
/** @type {Map<number, ImageData>} */
const buffers = new Map();
/** @type {WeakMap<Copies, number>} */
const contrasts = new WeakMap();

/**
 * One for all the copies of a picture, so that equal noise looks equal.
 * @param {Copies} copies
 */
function contrastOf(copies) {
  const contrast = contrasts.get(copies) ??
    Math.max(Math.sqrt(varianceAt(copies, FINEST_PAINTED)), LEAST_CONTRAST);
  contrasts.set(copies, contrast);
  return contrast;
}

/**
 * The side at which to paint a picture that is `width` device pixels wide on the screen.
 * @param {number} side
 * @param {number} width
 */
export function paintedSide(side, width) {
  return Math.min(side, FINEST_PAINTED, 2 ** Math.round(Math.log2(Math.max(width, 1))));
}

/**
 * Paints signal·x₀ + noise·ε, where x₀ is the picture at unit variance and ε is drawn for each of its pixels.
 * A canvas pixel that stands for k×k of them shows their mean, whose noise is k times weaker.
 * @param {HTMLCanvasElement} canvas
 * @param {number} painted the canvas's side
 * @param {Copies} copies
 * @param {ResolutionScales} picture
 * @param {Weights} weights
 */
export function paintMix(canvas, painted, copies, { side, unit }, { signal, noise }) {
  noises ??= noiseCopies(FINEST_PAINTED);
  const image = buffers.get(painted) ?? new ImageData(painted, painted);
  buffers.set(painted, image);
  const contrast = contrastOf(copies);
  const a = contrast * signal * Math.sqrt(unit);
  const b = (contrast * noise * painted) / side;
  // The mean colour fades to grey with the signal.
  const offsets = Array.from(
    copyAt(copies, 1),
    (mean) => GREY + Math.min(signal, 1) * (mean - GREY) - a * mean + 0.5,
  );
  mix(image.data, offsets, a, copyAt(copies, painted), b, copyAt(noises, painted));
  if (canvas.width !== painted || canvas.height !== painted) canvas.width = canvas.height = painted;
  canvas.getContext("2d", { alpha: false })?.putImageData(image, 0, 0);
}

/**
 * The same mean of blocks, brought back to unit variance: otherwise a faint one would be flat grey.
 * @type {typeof paintMix}
 */
export const paintAveraged = (canvas, painted, copies, picture, { signal, noise }) => {
  const kept = Math.sqrt(picture.unit * varianceAt(copies, painted));
  const spread = Math.hypot(signal * kept, (noise * painted) / picture.side) || 1;
  paintMix(canvas, painted, copies, picture, { signal: signal / spread, noise: noise / spread });
};

/**
 * @param {Uint8ClampedArray} data
 * @param {number[]} offsets
 * @param {number} a
 * @param {Float32Array} clean
 * @param {number} b
 * @param {Float32Array} epsilon
 */
function mix(data, [red, green, blue], a, clean, b, epsilon) {
  // "| 0" spares the slow exact rounding that a clamped array gives to fractions.
  for (let p = 0, i = 0; p < data.length; p += 4, i += 3) {
    data[p] = (red + a * clean[i] + b * epsilon[i]) | 0;
    data[p + 1] = (green + a * clean[i + 1] + b * epsilon[i + 1]) | 0;
    data[p + 2] = (blue + a * clean[i + 2] + b * epsilon[i + 2]) | 0;
    data[p + 3] = 255;
  }
}
