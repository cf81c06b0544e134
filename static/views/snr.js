import { createCloud } from "../core/cloud.js";
import { unpackPoints, written } from "../core/packing.js";
import { dragSetsTime, drawCurve, onAxis } from "../core/snr-chart.js";
import { defineView } from "../core/views.js";

defineView("snr", (ui) => {
  const { data, snr: chart } = ui.plots;
  const paintCloud = createCloud(data, ui.colour, 1.7, 0.75);
  const slider = ui.find("[type=range]");
  dragSetsTime(chart, ui);
  let x0, eps;

  function drawMarker(t, height, shown, tint) {
    const { y, marker } = onAxis(chart, height);
    chart.set("cursor", { x: t });
    chart.set("marker", { x: t, y, marker, colour: tint });
    if (marker === "circle") return chart.clear("beyond");
    const above = marker === "triangle";
    chart.set("beyond", {
      x: t,
      y,
      text: ui.text(above ? "above" : "below", { snr: shown }),
      anchor: `${above ? "top" : "bottom"}_${t < 0.5 ? "left" : "right"}`,
      dx: t < 0.5 ? 10 : -10,
      dy: above ? 3 : -3,
    });
  }

  return (state, { moments, cloud, epsilon }, changed) => {
    const index = Math.round(state.t / ui.fields.t.step);
    const now = (name) => written(moments[name])[index];
    const [alpha_bar, signal, noise, snr, ratio] = ["alpha_bar", "signal", "noise", "snr", "ratio"].map(now);
    ui.readouts({ alpha_bar, signal, noise, snr, crossing: moments.crossing ?? ui.text("never") });

    const regime = moments.regimes[moments.regime[index]];
    const balance = { "∞": `${regime}.alone`, 1: "level" }[ratio] ?? `${regime}.balance`;
    const meaning = index < moments.clear_until ? "clear" : `${regime}.meaning`;
    ui.note(`${regime}.heading`, [balance, meaning], { ratio }).dataset.regime = regime;
    slider.setAttribute("aria-valuetext", ui.text("spoken", { t: slider.value, snr }));

    if (changed("moments")) drawCurve(chart, moments.curve, state);
    drawMarker(slider.valueAsNumber, Number(now("height")), snr, state.tint);

    if (changed("cloud")) [x0, eps] = [cloud.points, epsilon.points].map(unpackPoints);
    const [a, b] = [Number(signal), Number(noise)];
    const mix = (axis) => x0[axis].map((clean, i) => a * clean + b * eps[axis][i]);
    paintCloud(mix("x"), mix("y"), cloud.groups);
  };
});
