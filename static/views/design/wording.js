// Scores change with no Python at hand, so they are written here, in the notation of schedules/notation.py.

const RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹";

/** @param {number | string} value */
export const signed = (value) => String(value).replace("-", "−");

/**
 * Three decimals under 1, three significant digits from there up, and a power of ten where it is far from 1.
 * @param {number} value
 */
export function shown(value) {
  const brief = Number(value.toPrecision(3));
  if (brief < 1e6 && (value >= 0.01 || !value)) return String(value < 1 ? Number(value.toFixed(3)) : brief);
  const [mantissa, power] = brief.toExponential().split(/e\+?/);
  return `${mantissa}·10${power.replace("-", "⁻").replace(/\d/g, (digit) => RAISED[Number(digit)])}`;
}

/**
 * To a tenth, which is one step in a thousand.
 * @param {number} share
 */
export const percent = (share) => `${Number((100 * share).toFixed(1))}%`;
