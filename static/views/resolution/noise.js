import { halvings } from "./copies.js";

/**
 * Standard normal noise, always the same, and its halvings, each brought back to unit variance.
 * @param {number} side
 */
export function noiseCopies(side) {
  const values = new Float32Array(3 * side * side);
  // xorshift32 and Marsaglia's polar method.
  let state = 123456789;
  const uniform = () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return state / 2 ** 31;
  };
  for (let i = 0; i < values.length;) {
    const u = uniform();
    const v = uniform();
    const square = u * u + v * v;
    if (square >= 1) continue;
    const scale = Math.sqrt((-2 * Math.log(square)) / square);
    values[i++] = u * scale;
    values[i++] = v * scale;
  }
  return halvings(values, 2);
}
