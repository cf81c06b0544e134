// A visitor's picture never reaches Python, so this repeats `schedules.experiments.resolution` for it.
/** @import { ResolutionRules, ResolutionScales } from "../../types.d.ts" */
/** @import { Copies } from "./copies.js" */
import { varianceAt } from "./copies.js";

/**
 * @param {Copies} copies
 * @param {ResolutionRules} rules
 * @returns {Record<number, ResolutionScales>}
 */
export function spectra(copies, { sides, flat_spread }) {
  const variances = Object.fromEntries([...copies.keys()].map((n) => [n, varianceAt(copies, n)]));
  const [base] = sides;
  /** @param {number} side */
  const spectrum = (side) => {
    const unit = variances[side] >= flat_spread ** 2 ? 1 / variances[side] : 0;
    /** @type {Record<number, number>} */
    const powers = {};
    for (let n = 2; n <= side; n *= 2) {
      powers[n] = (unit * Math.max(variances[n] - variances[n / 2], 0) * side ** 2) / (0.75 * n ** 2);
    }
    return { side, unit, powers, gain: unit * variances[base] * (side / base) ** 2 };
  };
  return Object.fromEntries(sides.map((side) => [side, spectrum(side)]));
}

/**
 * The largest n whose detail stands above the noise, or 0 if none does.
 * @param {ResolutionScales} spectrum
 * @param {number} snr
 * @param {number} noisePower
 */
export function finestScale({ side, powers }, snr, noisePower) {
  for (let n = side; n > 1; n /= 2) if (powers[n] * snr > noisePower) return n;
  return 0;
}
