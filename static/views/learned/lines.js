/** @import { Line, Plot, Ui } from "../../types.d.ts" */

/** Factors on the least and the greatest variance. */
const [FOOTROOM, HEADROOM] = [1.7, 2.6];

/**
 * @param {Pick<Ui, "text">} ui
 * @returns {Omit<Line, "x" | "y">}
 */
export const optimumStyle = ({ text }) => ({
  colour: "muted",
  width: 1.5,
  dash: "dashed",
  label: text("optimum"),
});

/**
 * Fits a logarithmic axis to the variances, with room for their names.
 * @param {Plot} plot
 * @param {number[]} variances
 */
export function fitVariances(plot, variances) {
  plot.range("y", Math.min(...variances) / FOOTROOM, Math.max(...variances) * HEADROOM);
}
