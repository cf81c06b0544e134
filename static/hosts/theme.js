/**
 * Sites mark their theme in many ways, but a dark one always has light text. A canvas reads any CSS colour.
 * @param {string} textColor
 */
export function themeOf(textColor) {
  const pen = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d", {
    willReadFrequently: true,
  }));
  pen.fillStyle = textColor;
  pen.fillRect(0, 0, 1, 1);
  const [, green] = pen.getImageData(0, 0, 1, 1).data;
  return green > 140 ? "dark" : "light";
}
