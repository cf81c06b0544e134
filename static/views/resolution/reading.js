import { make } from "../../runtime/dom.js";
import { asDataUrl } from "../../runtime/files.js";

/**
 * An image's size, from its header: an <img> that is never drawn is never decoded. Rejects what is no image.
 * @param {Blob} file
 * @returns {Promise<{ width: number, height: number }>}
 */
export async function sizeOf(file) {
  // The page's policy allows no blob: images.
  const image = make("img", { src: await asDataUrl(file) });
  await new Promise((resolve, reject) => {
    image.addEventListener("load", resolve);
    image.addEventListener("error", reject);
  });
  return { width: image.naturalWidth, height: image.naturalHeight };
}

/**
 * The middle square of an image, on white, as RGB numbers.
 * @param {Blob} file
 * @param {number} side
 */
export async function middleSquare(file, side) {
  const image = await createImageBitmap(file);
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (
    new OffscreenCanvas(side, side).getContext("2d", { willReadFrequently: true })
  );
  const crop = Math.min(image.width, image.height);
  // Whole pixels, or resampling would blur a picture that has just the right height.
  const [left, top] = [image.width, image.height].map((length) => Math.floor((length - crop) / 2));
  context.fillStyle = "white";
  context.fillRect(0, 0, side, side);
  context.imageSmoothingQuality = "high";
  context.drawImage(image, left, top, crop, crop, 0, 0, side, side);
  image.close();
  return withoutAlpha(context.getImageData(0, 0, side, side).data);
}

/** @param {Uint8ClampedArray} data */
function withoutAlpha(data) {
  const values = new Float32Array(0.75 * data.length);
  for (let p = 0, i = 0; p < data.length; p += 4, i += 3) {
    values[i] = data[p];
    values[i + 1] = data[p + 1];
    values[i + 2] = data[p + 2];
  }
  return values;
}
