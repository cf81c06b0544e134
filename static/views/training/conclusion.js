// Any two trainings may meet, so the page compares them, by the margins that Python gave each figure.
/** @import { TrainingAmount, Ui } from "../../types.d.ts" */
/** @import { Entrant } from "../training.js" */

/**
 * 1 if the first is clearly the greater, −1 if the second is, and 0 if Python's ranges for them overlap.
 * @param {TrainingAmount} first
 * @param {TrainingAmount} second
 */
const compare = (first, second) => Number(first.low > second.high) - Number(second.low > first.high);

/**
 * @param {Ui<"training">} ui
 * @param {Entrant} first
 * @param {Entrant | undefined} second
 * @param {number} frame
 */
export function conclude(ui, first, second, frame) {
  if (!second) return ui.note({ heading: "waiting", body: [], values: {} });
  if (!frame) return ui.note({ heading: "start.heading", body: ["start.meaning"], values: {} });
  const order = compare(first.run.frames[frame].stray, second.run.frames[frame].stray);
  const values = { winner: (order > 0 ? second : first).name };
  if (frame < first.run.frames.length - 1) {
    return ui.note({ heading: order ? "midway.lead" : "midway.level", body: ["midway.meaning"], values });
  }
  const easy = first.run.noise_is_easy && second.run.noise_is_easy;
  return ui.note(
    {
      heading: order ? "end.lead" : "end.level",
      body: ["end.signal", "end.pure", ...easy ? ["end.easy"] : []],
      values,
    },
    { signal: payoff(ui, first, second, "signal"), pure: payoff(ui, first, second, "pure") },
  );
}

/**
 * What came of the draws in one regime, told of the schedule that has more of them.
 * @param {Ui<"training">} ui
 * @param {Entrant} first
 * @param {Entrant} second
 * @param {string} regime
 */
function payoff(ui, first, second, regime) {
  const spent = compare(first.run.efforts[regime].draws, second.run.efforts[regime].draws);
  const [rich, poor] = spent < 0 ? [second, first] : [first, second];
  const [more, less] = [rich.run.efforts[regime], poor.run.efforts[regime]];
  const outcome = spent ? ["pays", "idle", "fails"][1 + compare(more.error, less.error)] : "alike";
  return ui.text(`payoff.${outcome}`, {
    name: rich.name,
    draws: more.draws.text,
    other_draws: less.draws.text,
    error: more.error.text,
    other_error: less.error.text,
  });
}
