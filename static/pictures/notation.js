const SUPERSCRIPT = "⁰¹²³⁴⁵⁶⁷⁸⁹";

/**
 * An SNR that was measured in the page, as `schedules.notation` would write it.
 * @param {number} snr
 */
export function shownSnr(snr) {
  if (snr === Infinity) return "∞";
  const brief = Number(snr.toPrecision(3));
  if (snr === 0 || (brief >= 0.01 && brief < 1e6)) return String(snr > 10 ? brief : Number(snr.toFixed(3)));
  const [mantissa, power] = brief.toExponential().split(/e\+?/);
  return `${mantissa}·10${power.replace("-", "⁻").replace(/\d/g, (digit) => SUPERSCRIPT[Number(digit)])}`;
}
