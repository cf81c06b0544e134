// Where a chart's frame lies in its box, and where a value lies in the frame.
/** @import { Box, Drawing, Point, Scale } from "../types.d.ts" */

/**
 * From a value to its share of the axis.
 * @param {Scale} scale
 * @returns {(value: number) => number}
 */
export function shareOn({ start, end, log }) {
  return log
    ? (value) => Math.log(value / start) / Math.log(end / start)
    : (value) => (value - start) / (end - start);
}

/**
 * @param {Scale} scale
 * @param {number} share
 */
export const valueOn = (
  { start, end, log },
  share,
) => (log ? start * (end / start) ** share : start + share * (end - start));

/** @param {Box} box */
export const sizeOf = ({ left, top, right, bottom }) => /** @type {Point} */ ([right - left, bottom - top]);

/**
 * From a chart's x and y to pixels in its box.
 * @param {{ x: Scale, y: Scale }} scales
 * @param {Box} frame
 * @returns {(x: number, y: number) => Point}
 */
export function projection(scales, { left, top, right, bottom }) {
  const [across, up] = [shareOn(scales.x), shareOn(scales.y)];
  return (x, y) => [left + across(x) * (right - left), bottom - up(y) * (bottom - top)];
}

/**
 * @param {HTMLElement} element
 * @param {Drawing} drawing
 */
export function measure(element, drawing) {
  const { clientWidth: width, clientHeight: height } = element;
  const { fontFamily: family, fontSize } = getComputedStyle(element);
  const size = parseFloat(fontSize);
  const [top, ...others] = drawing.borders.map((ems) => Math.round(ems * size));
  let [right, bottom, left] = others;
  const excess = drawing.square ? width - left - right - (height - top - bottom) : 0;
  if (excess > 0) [left, right] = [left + Math.floor(excess / 2), right + Math.ceil(excess / 2)];
  else bottom -= excess;
  const frame = { left, top, right: width - right, bottom: height - bottom };
  const drawable = frame.right > frame.left && frame.bottom > frame.top;
  return { width, height, family, size, frame, drawable, borders: { left, top, right, bottom } };
}
