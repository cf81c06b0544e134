// Undoes app/protocol/packing.py.
/** @import { Numbers, Texts } from "../types.d.ts" */

/**
 * @template {object} Packed
 * @template Plain
 * @param {(packed: Packed) => Plain} unpack
 * @returns {(packed: Packed) => Plain}
 */
function remembered(unpack) {
  const unpacked = new WeakMap();
  return (packed) => unpacked.get(packed) ?? unpacked.set(packed, unpack(packed)).get(packed);
}

export const numbers = remembered((/** @type {Numbers} */ { decimals, differences }) => {
  let digits = 0;
  return differences.map((difference) => (digits += difference) / 10 ** decimals);
});

export const texts = remembered((/** @type {Texts} */ { runs }) =>
  runs.flatMap((run) =>
    typeof run === "string" ? run : numbers(run[0]).map((value) => `${value}${run[1]}`.replace("-", "−"))
  )
);

/** From x, y, x, y… in hundredths. */
export const points = remembered((/** @type {number[]} */ flat) => {
  /** @param {number} offset */
  const axis = (offset) => Array.from({ length: flat.length / 2 }, (_, i) => flat[2 * i + offset] / 100);
  return { x: axis(0), y: axis(1) };
});

/**
 * Straight between the neighbours in a table whose x rises, and level beyond its ends.
 * @param {{ x: ArrayLike<number>, y: ArrayLike<number> }} table
 * @param {number} at
 */
export function interpolate({ x, y }, at) {
  let [low, high] = [0, x.length - 1];
  if (at <= x[low] || at >= x[high]) return y[at <= x[low] ? low : high];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (x[middle] <= at) low = middle;
    else high = middle;
  }
  return y[low] + ((y[high] - y[low]) * (at - x[low])) / (x[high] - x[low]);
}
