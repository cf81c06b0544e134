import { defineView } from "../core/views.js";

const LABEL_HEIGHT = 13;
const DASHES = ["solid", "dotdash", "dotted", "solid"]; // so that colour is not the only cue

defineView("learned", (ui) => {
  const { curve, density, variance } = ui.plots;

  /** Names at the ends of the variance lines, each pushed down until it clears the one above. */
  function nameLevels(lines) {
    const { bbox } = variance.view.frame;
    const { start, end } = variance.view.model.y_range;
    const gap = (end / start) ** (LABEL_HEIGHT / bbox.height);
    const sorted = lines.toSorted((a, b) => b.variance - a.variance);
    let ceiling = Infinity;
    variance.set("names", {
      x: variance.view.model.x_range.end,
      y: sorted.map((line) => (ceiling = Math.min(line.variance, ceiling / gap))),
      text: sorted.map((line) => line.name),
      colour: sorted.map((line) => line.colour),
      anchor: sorted.map((line) => (line.dash === "dashed" ? "top_right" : "bottom_right")),
    });
  }

  function drawRivals({ knots, middles, lesson, best }, chosen, state) {
    const fixed = Object.entries({ ...lesson, ...(chosen && { [state.schedule]: chosen }) }).map(
      ([key, line], i) => ({
        ...line,
        name: key === state.schedule ? state.name : ui.text(`schedule.${key}`),
        colour: ui.colour(key),
        width: key === state.schedule ? 2 : 1.25,
        dash: DASHES[i],
      }),
    );
    const lines = [
      ...fixed,
      { ...best, name: ui.text("optimum"), colour: ui.colour("muted"), width: 1, dash: "dashed" },
    ];
    const column = (key, rows = lines) => rows.map((line) => line[key]);
    const style = (rows) =>
      Object.fromEntries(["colour", "width", "dash"].map((key) => [key, column(key, rows)]));
    curve.set("fixed", { x: column("t"), y: lines.map(() => knots), ...style(lines) });
    density.set("fixed", { x: fixed.map(() => middles), y: column("density", fixed), ...style(fixed) });
    density.set("area", { x: middles, y: best.density });
    density.view.model.y_range.end = 1.1 * Math.max(0.25, ...best.density);
    variance.set("fixed", { y: column("variance"), ...style(lines) });
    variance.view.model.y_range.setv({
      start: best.variance / 2.5,
      end: 2.5 * Math.max(...column("variance")),
    });
    nameLevels(lines);
  }

  return (state, { descent, rival: { chosen, ends } }, changed) => {
    if (changed("descent", "rival")) drawRivals(descent, chosen, state);
    ui.rename("fixed", state.name);
    const past = descent.frames.slice(0, Math.round(state.iteration / ui.fields.iteration.step) + 1);
    const now = past.at(-1);
    curve.set("learned", { x: [now.t], y: [descent.knots] });
    const named = now.t.findIndex((t) => t > 0.3);
    curve.set("name", { x: now.t[named], y: descent.knots[named], text: ui.text("learned") });
    density.set("learned", { x: [descent.middles], y: [now.density] });
    variance.set("learned", {
      x: [past.map((each) => each.iteration)],
      y: [past.map((each) => each.variance)],
    });
    variance.set("marker", { x: now.iteration, y: now.variance });
    ui.readouts({
      variance: now.variance,
      best: descent.best.variance,
      fixed: chosen?.variance ?? "—",
      loss: now.loss,
    });
    const arrived = now.excess === "1";
    const facts = { ...now, ...descent.wanted, ...ends, rival: chosen?.excess };
    const comparison = chosen ? chosen.excess !== now.excess && "rival" : "no_rival";
    const story = [arrived && "wanted", past.length > 1 ? "loss_stays" : "press_play", comparison];
    ui.note(arrived ? "arrived" : "on_the_way", story, facts);
  };
});
