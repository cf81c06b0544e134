// A copy of a picture is a square of RGB numbers, three to a pixel, whose side is a power of two.

/** @typedef {Map<number, Float32Array>} Copies A picture and its halvings down to one pixel, by side. */

/**
 * Halves a picture again and again, by averaging 2×2 blocks and multiplying by `gain`.
 * @param {Float32Array} values
 * @returns {Copies}
 */
export function halvings(values, gain = 1) {
  const largest = Math.sqrt(values.length / 3);
  const copies = new Map([[largest, values]]);
  for (let side = largest / 2, copy = values; side >= 1; side /= 2) {
    copy = halved(copy, side, gain / 4);
    copies.set(side, copy);
  }
  return copies;
}

/**
 * @param {Float32Array} from
 * @param {number} side Of the result.
 * @param {number} weight Of each pixel in its block's sum.
 */
function halved(from, side, weight) {
  const sums = new Float32Array(3 * side * side);
  const row = 6 * side;
  for (let p = 0, q = 0; q < sums.length; p += row) {
    for (const end = p + row; p < end; p += 3) {
      for (let channel = 0; channel < 3; channel++, p++) {
        sums[q++] = weight * (from[p] + from[p + 3] + from[p + row] + from[p + row + 3]);
      }
    }
  }
  return sums;
}

/**
 * @param {Copies} copies
 * @param {number} side
 */
export function copyAt(copies, side) {
  return /** @type {Float32Array} */ (copies.get(side));
}

/**
 * The variance of a copy about each channel's own mean.
 * @param {Copies} copies
 * @param {number} side
 */
export function varianceAt(copies, side) {
  const values = copyAt(copies, side);
  const [red, green, blue] = copyAt(copies, 1);
  let squares = 0;
  for (let i = 0; i < values.length; i += 3) {
    squares += (values[i] - red) ** 2 + (values[i + 1] - green) ** 2 + (values[i + 2] - blue) ** 2;
  }
  return squares / values.length;
}
