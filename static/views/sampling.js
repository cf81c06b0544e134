import { createCloud } from "../core/cloud.js";
import { unpackPoints } from "../core/packing.js";
import { drawCurve, drawNodes } from "../core/snr-chart.js";
import { nearestIndex } from "../core/store.js";
import { defineView } from "../core/views.js";

defineView("sampling", (ui) => {
  const { samples, nodes, error, kernel } = ui.plots;
  const paintCloud = createCloud(samples, ui.colour, 2.4, 0.9);

  function drawErrors(experiments, { grid: chosen, tint }) {
    const grids = Object.keys(experiments);
    const dashes = [
      ["solid", "───"],
      ["dashed", "– – –"],
      ["dotted", "· · · ·"],
    ];
    const colour = grids.map((grid) => (grid === chosen ? tint : ui.colour("muted")));
    error.set("errors", {
      x: grids.map((grid) => experiments[grid].errors.x),
      y: grids.map((grid) => experiments[grid].errors.y),
      colour,
      width: grids.map((grid) => (grid === chosen ? 2.5 : 1.25)),
      dash: dashes.map(([dash]) => dash),
    });
    const { x_range, y_range } = error.view.model;
    const least = Math.min(...grids.flatMap((grid) => experiments[grid].errors.y));
    y_range.start = 0.7 * 10 ** Math.floor(Math.log10(least));
    error.set("names", {
      x: x_range.end,
      y: grids.map((_, i) => y_range.end * (y_range.start / y_range.end) ** (0.1 * i + 0.02)),
      text: grids.map((grid, i) => `${ui.text(`grid.${grid}`)} ${dashes[i][1]} `),
      colour,
    });
  }

  function drawSamples({ reference, groups, runs }, run) {
    const moved = (points, { offsets }) => points.map((value, i) => value + offsets[i]);
    const { x, y } = unpackPoints(runs.slice(runs.indexOf(run)).reduce(moved, reference));
    paintCloud(x, y, groups);
    const paths = run.paths.map(unpackPoints);
    samples.set("paths", { x: paths.map((path) => path.x), y: paths.map((path) => path.y) });
  }

  function drawKernel({ normal: { x, y }, kernel_levels, telling_snr: snr }, run) {
    kernel.set("true", { x, y: run.kernel.map((height) => height / kernel_levels) });
    kernel.set("gaussian", { x: [x], y: [y.map((height) => height / run.peak)] });
    ui.note(run.bumps > 1 ? "split" : "single", ["kernel.body", "kernel.moral"], { ...run, snr }, "kernel");
  }

  return (state, { grids, strided, spaced }, changed) => {
    const experiments = { ...strided, ...spaced };
    const experiment = experiments[state.grid];
    const index = nearestIndex(ui.fields.steps.options, state.steps);
    const run = experiment.runs[index];
    if (changed("grids")) drawCurve(nodes, grids.curve, state);
    if (changed("strided", "spaced", "grid")) {
      drawErrors(experiments, state);
      samples.set("reference", unpackPoints(experiment.reference));
      const starts = run.paths.map(unpackPoints);
      samples.set("starts", { x: starts.map(({ x }) => x[0]), y: starts.map(({ y }) => y[0]) });
    }
    const calls = grids.nodes[state.grid][index];
    drawNodes(nodes, calls);
    drawSamples(experiment, run);
    drawKernel(experiment, run);
    const isReference = run === experiment.runs.at(-1);
    if (isReference) error.clear("marker");
    else error.set("marker", { x: run.calls, y: experiment.errors.y[index], colour: state.tint });
    ui.readouts({ calls: run.calls, error: run.error });
    const about = calls.beyond ? "beyond" : `about.${state.grid}`;
    ui.note("heading", [isReference ? "reference" : "outcome", about], { ...run, beyond: calls.beyond });
  };
});
