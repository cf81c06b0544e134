// A picture here is a square of RGB numbers, three to a pixel.

/** Standard normal numbers, the same for the same seed: xorshift32 and Marsaglia's polar method. */
export function gaussianNoise(side, seed) {
  const values = new Float32Array(3 * side * side);
  let state = Math.imul(seed, 0x9e3779b1);
  const uniform = () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return state / 2 ** 31;
  };
  for (let i = 0; i < values.length;) {
    const u = uniform();
    const v = uniform();
    const square = u * u + v * v;
    if (square >= 1) continue;
    const scale = Math.sqrt((-2 * Math.log(square)) / square);
    values[i++] = u * scale;
    values[i++] = v * scale;
  }
  return values;
}

const sideOf = (values) => Math.sqrt(values.length / 3);

/** The exact mean of each block of pixels, times `gain`. */
export function averageBlocks(values, side, gain = 1) {
  const from = sideOf(values);
  const block = from / side;
  const weight = gain / block ** 2;
  const means = new Float32Array(3 * side * side);
  for (let y = 0, p = 0; y < from; y++) {
    const row = 3 * side * Math.floor(y / block);
    for (let x = 0; x < from; x++) {
      const q = row + 3 * Math.floor(x / block);
      for (let channel = 0; channel < 3; channel++) means[q + channel] += weight * values[p++];
    }
  }
  return means;
}

/** The middle square of an image, less its mean. Noise is scaled by its `spread`, so that the SNR is true. */
export function squarePicture(image, side) {
  const context = new OffscreenCanvas(side, side).getContext("2d", { willReadFrequently: true });
  const crop = Math.min(image.width, image.height);
  context.fillStyle = "white";
  context.fillRect(0, 0, side, side);
  context.imageSmoothingQuality = "high";
  context.drawImage(image, (image.width - crop) / 2, (image.height - crop) / 2, crop, crop, 0, 0, side, side);
  const { data } = context.getImageData(0, 0, side, side);
  const values = new Float32Array(3 * side * side);
  let sum = 0;
  let squares = 0;
  for (let p = 0, i = 0; p < data.length; p++) {
    if (p % 4 === 3) continue;
    values[i++] = data[p];
    sum += data[p];
    squares += data[p] * data[p];
  }
  const mean = sum / values.length;
  for (let i = 0; i < values.length; i++) values[i] -= mean;
  return { values, mean, spread: Math.sqrt(squares / values.length - mean ** 2) };
}

const buffers = new Map();

/** Paints signal·x₀ + noise·ε, one canvas pixel to a pixel of the picture. */
export function paintMix(canvas, { mean, spread }, clean, epsilon, signal, noise) {
  const side = sideOf(clean);
  if (canvas.width !== side) canvas.width = canvas.height = side;
  if (!buffers.has(side)) buffers.set(side, new ImageData(side, side));
  const image = buffers.get(side);
  const { data } = image;
  const scale = noise * spread;
  // "| 0" spares the slow exact rounding that a clamped array gives to fractions.
  for (let p = 0, i = 0; p < data.length; p += 4, i += 3) {
    data[p] = (mean + signal * clean[i] + scale * epsilon[i]) | 0;
    data[p + 1] = (mean + signal * clean[i + 1] + scale * epsilon[i + 1]) | 0;
    data[p + 2] = (mean + signal * clean[i + 2] + scale * epsilon[i + 2]) | 0;
    data[p + 3] = 255;
  }
  canvas.getContext("2d", { alpha: false }).putImageData(image, 0, 0);
}
