const PHASES = 4; // positions of a dot within a pixel, each way, so that slow motion does not jitter

/** For each phase, the pixels that a round dot touches and how much of each it covers. */
function dotStamps(radius, width, opacity) {
  const margin = Math.ceil(radius + 1);
  const stamps = Array.from({ length: PHASES * PHASES }, (_, phase) => {
    const [x, y] = [phase % PHASES, Math.floor(phase / PHASES)].map((part) => (part + 0.5) / PHASES - 0.5);
    const stamp = { offsets: [], alphas: [] };
    for (let row = -margin; row <= margin; row++) {
      for (let column = -margin; column <= margin; column++) {
        const cover = Math.min(1, radius + 0.5 - Math.hypot(column - x, row - y));
        if (cover <= 0) continue;
        stamp.offsets.push(4 * (row * width + column));
        stamp.alphas.push(cover * opacity);
      }
    }
    return stamp;
  });
  return { stamps, margin };
}

function blend(pixels, at, { offsets, alphas }, [red, green, blue]) {
  for (let i = 0; i < offsets.length; i++) {
    const p = at + offsets[i];
    const alpha = alphas[i] + (pixels[p + 3] / 255) * (1 - alphas[i]);
    const share = alphas[i] / alpha;
    pixels[p] += (red - pixels[p]) * share;
    pixels[p + 1] += (green - pixels[p + 1]) * share;
    pixels[p + 2] += (blue - pixels[p + 2]) * share;
    pixels[p + 3] = alpha * 255;
  }
}

/** Returns a painter of coloured dots into the plot's image, one image pixel to a device pixel. */
export function createCloud(plot, colour, radius, opacity) {
  const inks = new Map();
  const ink = (group) => {
    if (!inks.has(group))
      inks.set(
        group,
        colour(`cluster-${group}`)
          .match(/\w\w/g)
          .map((x) => parseInt(x, 16)),
      );
    return inks.get(group);
  };
  let canvas = {};
  return (xs, ys, groups) => {
    const { bbox } = plot.view.frame;
    const [width, height] = [bbox.width, bbox.height].map((side) => Math.round(side * devicePixelRatio));
    if (!width || !height) return;
    if (width !== canvas.width || height !== canvas.height) {
      const pixels = new Uint8ClampedArray(4 * width * height);
      const scale = Math.min(1, 0.4 + bbox.width / 500) * devicePixelRatio;
      canvas = { width, height, pixels, ...dotStamps(radius * scale, width, opacity) };
    }
    const { pixels, stamps, margin } = canvas;
    const { start, end } = plot.view.model.x_range;
    pixels.fill(0);
    for (let i = 0; i < groups.length; i++) {
      const x = ((xs[i] - start) / (end - start)) * width;
      const y = ((ys[i] - start) / (end - start)) * height;
      if (!(x >= margin && y >= margin && x < width - margin && y < height - margin)) continue;
      const stamp = stamps[Math.floor((y % 1) * PHASES) * PHASES + Math.floor((x % 1) * PHASES)];
      blend(pixels, 4 * (Math.floor(y) * width + Math.floor(x)), stamp, ink(groups[i]));
    }
    const { Uint32NDArray } = Bokeh.require("core/util/ndarray");
    plot.set("cloud", { image: [new Uint32NDArray(pixels.buffer, [height, width])] });
  };
}
