import { drawBudget } from "../core/budget-table.js";
import { defineView } from "../core/views.js";

defineView("budget", (ui) => {
  const { density, end } = ui.plots;

  function drawDensities(x, steps, information, tint) {
    const top = 1.15 * Math.max(...steps, ...information);
    density.view.model.y_range.end = Math.min(1, Math.max(0.3, top));
    density.set("area", { x, y: information });
    density.set("steps", { x: [x], y: [steps], colour: tint });
    const peaks = [steps, information].map((curve) => curve.indexOf(Math.max(...curve)));
    const sides = peaks.map(
      (peak) => ["right", "center", "center", "left"][Math.floor((4 * peak) / x.length)],
    );
    density.set("names", {
      x: peaks.map((peak) => x[peak]),
      y: [Math.min(steps[peaks[0]], 0.9), information[peaks[1]] / 2],
      text: [ui.text("density.steps"), ui.text("density.information")],
      colour: [tint, ui.colour("ink")],
      anchor: sides.map((side) => `bottom_${side}`),
    });
  }

  return (state, { lesson, spending, information }, changed) => {
    if (changed("spending", "information")) {
      drawBudget(ui, lesson.rows, spending.row, state);
      drawDensities(lesson.log_snr, spending.density, information.density, state.tint);
      const { shares, counts, steps, trained } = spending.row;
      const facts = { ...information, share: shares.at(-1)[1], count: counts.pure, steps };
      ui.note("heading", ["waste", trained ? "weighting" : "path_only"], facts);
    }
    const key = state.clipped ? "clipped" : "unclipped";
    const { x, y, beta, last, gain } = lesson[key];
    end.set("line", { x: [x], y: [y] });
    end.set("dots", { x, y });
    ui.readouts({ beta, last, gain });
    ui.note(`${key}_end.heading`, [`${key}_end.body`], { beta, last, gain }, "clip");
  };
});
