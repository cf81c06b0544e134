/** @import { SetUp } from "../types.d.ts" */
import { drawDescent } from "./learned/descent.js";
import { drawRanking } from "./learned/ranking.js";

/** @type {SetUp<"learned">} */
export function setUp(ui) {
  return (state, { sample, rivals, ranking, lesson_times, descent }, changed) => {
    if (sample && rivals && ranking && changed("ranking", "pixels")) {
      drawRanking(ui, state, sample, rivals, ranking, changed("ranking"));
    }
    if (lesson_times && descent && changed("descent", "iteration")) {
      drawDescent(ui, state, lesson_times, descent, changed("descent"));
    }
  };
}
