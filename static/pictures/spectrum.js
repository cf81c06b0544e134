// A visitor's picture never reaches Python, so this repeats `schedules.experiments.resolution` for it.
import { varianceAt } from "./copies.js";

/**
 * @typedef {object} Spectrum A picture at unit variance, scale by scale.
 * @property {number} side
 * @property {number} unit What brings its variance to 1; 0 if it is flat.
 * @property {Record<number, number>} powers By n, the mean power of the detail that halving an n×n copy removes.
 * @property {number} gain The factor on the SNR when it is averaged down to the base side.
 */

/**
 * @param {import("./copies.js").Copies} copies
 * @param {{sides: number[], flat_spread: number}} rules The first side is the base.
 * @returns {Record<number, Spectrum>}
 */
export function spectra(copies, { sides, flat_spread }) {
  const variances = Object.fromEntries([...copies.keys()].map((n) => [n, varianceAt(copies, n)]));
  const [base] = sides;
  /** @param {number} side */
  const spectrum = (side) => {
    const unit = variances[side] >= flat_spread ** 2 ? 1 / variances[side] : 0;
    /** @type {Record<number, number>} */
    const powers = {};
    for (let n = 2; n <= side; n *= 2)
      powers[n] = (unit * Math.max(variances[n] - variances[n / 2], 0) * side ** 2) / (0.75 * n ** 2);
    return { side, unit, powers, gain: unit * variances[base] * (side / base) ** 2 };
  };
  return Object.fromEntries(sides.map((side) => [side, spectrum(side)]));
}

/**
 * The largest n whose detail stands above the noise, or 0 if none does.
 * @param {Spectrum} spectrum
 * @param {number} snr
 * @param {number} noisePower
 */
export function finestScale({ side, powers }, snr, noisePower) {
  for (let n = side; n > 1; n /= 2) if (powers[n] * snr > noisePower) return n;
  return 0;
}
