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
    const [ofSteps, ofInformation] = [steps[peaks[0]], information[peaks[1]]];
    // Each name stands on its peak and leans away from the other's.
    const leans = peaks[0] <= peaks[1] && peaks[0] > x.length / 8 ? ["right", "center"] : ["left", "center"];
    density.set("names", {
      x: peaks.map((peak) => x[peak]),
      y: [ofSteps, ofInformation].map((height) => Math.min(height, 0.9)),
      text: [ui.text("density.steps"), ui.text("density.information")],
      colour: [tint, ui.colour("muted")],
      anchor: leans.map((side) => `bottom_${side}`),
    });
  }

  return (state, { lesson, spending, information }, changed) => {
    if (changed("spending", "information")) {
      drawBudget(ui, lesson.rows, spending.row, state);
      drawDensities(lesson.log_snr, spending.density, information.density, state.tint);
      const { shares, counts, steps, trained } = spending.row;
      const facts = { ...information, share: shares.at(-1)[1], count: counts.pure, steps };
      ui.note("heading", [counts.pure ? "waste" : "no_waste", trained ? "weighting" : "path_only"], facts);
    }
    const key = state.clipped ? "clipped" : "unclipped";
    const { x, y, beta, last, gain } = lesson[key];
    end.set("line", { x: [x], y: [y] });
    end.set("dots", { x, y });
    ui.readouts({ beta, last, gain });
    ui.note(`${key}_end.heading`, [`${key}_end.body`], { beta, last, gain }, "clip");
  };
});
