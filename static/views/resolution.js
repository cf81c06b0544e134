import { acceptFiles } from "../core/files.js";
import { written } from "../core/packing.js";
import { averageBlocks, gaussianNoise, paintMix, squarePicture } from "../core/pictures.js";
import { dragSetsTime, drawCurve, onAxis } from "../core/snr-chart.js";
import { write } from "../core/texts.js";
import { defineView } from "../core/views.js";

const MAX_MEGABYTES = 30;
const noises = new Map();
// By form, so that a visitor's picture outlives a change of language or theme.
const pictures = new WeakMap();

/** Each side's noise, and its blocks' means scaled back to unit variance. */
function noiseOf(side, base) {
  if (!noises.has(side)) {
    const full = gaussianNoise(side, side);
    noises.set(side, { full, averaged: averageBlocks(full, base, side / base) });
  }
  return noises.get(side);
}

defineView("resolution", (ui) => {
  const { snr: chart } = ui.plots;
  const sides = ui.fields.side.options;
  const [base] = sides;
  const canvas = (name) => ui.find(`[data-picture=${name}]`);
  const slider = ui.find("[data-field=t]");
  dragSetsTime(chart, ui);

  /** Prepares every side at once, so that no control has to. */
  async function show(blob) {
    const image = await createImageBitmap(blob);
    const picture = squarePicture(image, sides.at(-1));
    image.close();
    picture.at = { [sides.at(-1)]: picture.values };
    let values = picture.values;
    for (const side of sides.toReversed()) {
      values = picture.at[side] ??= averageBlocks(values, side);
      noiseOf(side, base);
    }
    pictures.set(ui.form, picture);
    ui.refresh();
  }

  acceptFiles(ui, (file) => {
    const say = (key) =>
      write(ui.find(".problem"), key && ui.text(key, { name: file.name, limit: MAX_MEGABYTES }));
    if (file.size > MAX_MEGABYTES * 1e6) say("too_large");
    else
      show(file).then(
        () => say(""),
        () => say("unreadable"),
      );
  });

  return (state, { photograph, levels }, changed) => {
    const { side, shifted } = state;
    const index = Math.round(slider.valueAsNumber / slider.step);
    const now = (column) => written(column)[index];
    const plain = levels[base];
    const applied = shifted ? levels[side] : plain;
    // Averaging raises the SNR by just what the shift takes away.
    const averaged = shifted ? plain.raised : levels[side].raised;

    if (changed("levels", "side", "shifted"))
      drawCurve(chart, applied.curve, state, applied === plain ? null : plain.curve);
    chart.set("marker", {
      x: slider.valueAsNumber,
      ...onAxis(chart, applied.height[index]),
      colour: state.tint,
    });
    const facts = { ...levels[side], side, base, small: now(plain.raised.snr), averaged: now(averaged.snr) };
    ui.readouts({
      shift: facts.shift,
      small: facts.small,
      averaged: facts.averaged,
      crossing: applied.crossing ?? ui.text("never"),
    });
    const atEnd = { "∞": "no_noise", 0: "no_signal" }[facts.small];
    const story = side === base ? "same" : (atEnd ?? (shifted ? "with_shift" : "without_shift"));
    ui.note(`${story}.heading`, [`${story}.body`], facts);

    if (!pictures.has(ui.form)) {
      pictures.set(ui.form, null);
      show(new Blob([Uint8Array.from(atob(photograph.base64), (char) => char.charCodeAt(0))]));
    }
    const picture = pictures.get(ui.form);
    const paint = (name, size, epsilon, { signal, noise }) => {
      write(canvas(name).previousElementSibling, ui.text(`${name}.caption`, facts));
      if (picture)
        paintMix(canvas(name), picture, picture.at[size], epsilon(), Number(now(signal)), Number(now(noise)));
    };
    canvas("large").classList.toggle("large", side > 2 * base);
    paint("small", base, () => noiseOf(base, base).full, plain.raised);
    paint("large", side, () => noiseOf(side, base).full, applied.lowered);
    paint("averaged", base, () => noiseOf(side, base).averaged, averaged);
  };
});
