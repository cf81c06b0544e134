// Finds room for labels among the curves that are drawn. Everything here is in pixels.
/** @import { Box, Point } from "../types.d.ts" */

/**
 * @typedef {{ points: Point[], named: boolean }} Stroke
 * @typedef {{ width: number, height: number }} Size
 * @typedef {{ box: Box, anchor?: Point, leader?: [Point, Point] }} Spot
 */

const CELL = 2;
const CLEARANCE = 2.5;
const [PLAIN, SHARED, LABEL] = [253, 254, 255];
/** In heights of a label: from a curve to its name, and the lengths of leaders, which are the second choice. */
const [GAP, ...LEADERS] = [0.4, 1.1, 2, 3.2, 5, 8];
const DIRECTIONS = [[1, -1], [-1, 1], [0, -1], [0, 1], [1, 0], [-1, 0], [-1, -1], [1, 1]];

/**
 * @param {Box} box
 * @param {number} by
 * @returns {Box}
 */
const grown = ({ left, top, right, bottom }, by) => ({
  left: left - by,
  top: top - by,
  right: right + by,
  bottom: bottom + by,
});

/**
 * @param {Point} point
 * @returns {Box}
 */
const boxAt = ([x, y]) => ({ left: x, top: y, right: x, bottom: y });

/**
 * Points at most a cell apart along the parts of a polyline that are in the frame.
 * @param {Point[]} points
 * @param {Box} frame
 */
function trace(points, { left, top, right, bottom }) {
  /** @type {Point[]} */
  const traced = [];
  points.forEach(([x1, y1], i) => {
    const [x0, y0] = points[Math.max(0, i - 1)];
    const steps = Math.min(5000, Math.ceil(Math.hypot(x1 - x0, y1 - y0) / CELL) || 1);
    for (let step = 1; step <= steps; step++) {
      const [x, y] = [x0 + ((x1 - x0) * step) / steps, y0 + ((y1 - y0) * step) / steps];
      if (x >= left && x <= right && y >= top && y <= bottom) traced.push([x, y]);
    }
  });
  return traced;
}

/**
 * A map of what lies where in the frame. Each label that is placed joins it.
 * @param {Box} frame
 * @param {Stroke[]} strokes
 */
export function createPlacer(frame, strokes) {
  const columns = Math.ceil(frame.right / CELL) + 1;
  const cells = new Uint8Array(columns * (Math.ceil(frame.bottom / CELL) + 1));
  const cellOf = (/** @type {Point} */ [x, y]) => Math.floor(y / CELL) * columns + Math.floor(x / CELL);
  const traces = strokes.map(({ points }) => trace(points, frame));
  const ownerOf = (/** @type {number} */ index) => (strokes[index].named ? index + 1 : PLAIN);
  traces.forEach((traced, index) => {
    const owner = ownerOf(index);
    for (const cell of traced.map(cellOf)) {
      if (!cells[cell] || cells[cell] === PLAIN) cells[cell] = owner;
      else if (owner !== PLAIN && cells[cell] !== owner) cells[cell] = SHARED;
    }
  });

  /**
   * @param {Box} box
   * @param {(content: number, cell: number) => unknown} test is asked of each cell, until it says yes
   */
  function some({ left, top, right, bottom }, test) {
    const [first, last] = [Math.max(left, frame.left), Math.min(right, frame.right)].map((x) =>
      Math.floor(x / CELL)
    );
    const end = Math.min(bottom, frame.bottom) / CELL;
    for (let row = Math.floor(Math.max(top, frame.top) / CELL); row <= end; row++) {
      for (let cell = row * columns + first; cell <= row * columns + last; cell++) {
        if (test(cells[cell], cell)) return true;
      }
    }
    return false;
  }

  /** @param {Box} box */
  const isFree = (box) =>
    box.left >= frame.left + 2 && box.right <= frame.right - 2 && box.top >= frame.top &&
    box.bottom <= frame.bottom && !some(grown(box, CLEARANCE), Boolean);

  /** @param {Spot} spot */
  function take(spot) {
    some(spot.box, (_, cell) => void (cells[cell] = LABEL));
    for (const point of trace(spot.leader ?? [], frame)) cells[cellOf(point)] ||= PLAIN;
    return spot;
  }

  /**
   * Beside one of the anchors, and nearer to it than to any other named curve; failing that, on a leader.
   * @param {Size} size
   * @param {Point[]} anchors
   * @param {number} owner
   */
  function beside({ width, height }, anchors, owner) {
    const isRival = (/** @type {number} */ content) => content && content !== owner && content !== PLAIN;
    const distinct = anchors.filter((anchor) => !some(grown(boxAt(anchor), 3), isRival));
    const passes = [
      ...[GAP, ...LEADERS].map((gap) => ({ gap, from: distinct, careful: true })),
      ...LEADERS.map((gap) => ({ gap, from: distinct, careful: false })),
      ...LEADERS.map((gap) => ({ gap, from: anchors, careful: false })),
    ];
    for (const { gap, from, careful } of passes) {
      for (const anchor of from) {
        for (const [dx, dy] of DIRECTIONS) {
          const reach = (gap * height) / (gap === GAP ? 1 : Math.hypot(dx, dy));
          const [x, y] = [anchor[0] + dx * reach, anchor[1] + dy * reach];
          const [left, top] = [x + ((dx - 1) * width) / 2, y + ((dy - 1) * height) / 2];
          const box = { left, top, right: left + width, bottom: top + height };
          if (!isFree(box)) continue;
          const isCurve = (/** @type {number} */ content) => content !== LABEL && isRival(content);
          if (careful && some(grown(box, 0.75 * height), isCurve)) continue;
          if (gap === GAP) return take({ box, anchor });
          /** @type {[Point, Point]} */
          const leader = [anchor, [x, y]];
          const blocks = careful ? isRival : (/** @type {number} */ content) => content === LABEL;
          if (!trace(leader, frame).some((point) => some(grown(boxAt(point), 1), blocks))) {
            return take({ box, anchor, leader });
          }
        }
      }
    }
    return null;
  }

  return {
    /** @param {number} index of the stroke */
    isVisible: (index) => traces[index].length > 0,
    /**
     * @param {Size} size
     * @param {number} index of the stroke
     * @param {Point | number} best where it stood last, or a share of the stroke's visible length
     */
    alongStroke(size, index, best) {
      const traced = traces[index];
      if (!traced.length) return null;
      const [x, y] = Array.isArray(best) ? best : traced[Math.round(best * (traced.length - 1))];
      const distance = (/** @type {Point} */ point) => Math.hypot(point[0] - x, point[1] - y);
      const stride = Math.ceil(traced.length / 60);
      const anchors = traced.filter((_, i) => i % stride === 0).toSorted((a, b) => distance(a) - distance(b));
      return beside(size, anchors, ownerOf(index));
    },
    /**
     * @param {Size} size
     * @param {Point} point
     */
    atPoint: (size, point) => beside(size, [point], PLAIN),
    /**
     * The free place nearest to a corner of the region, where [0, 0] is the top left.
     * @param {Size} size
     * @param {Box} region
     * @param {number[]} corner
     */
    inside({ width, height }, region, corner) {
      const room = [region.right - region.left - width - 8, region.bottom - region.top - height - 2];
      const shares = Array.from({ length: 13 }, (_, i) => i / 12);
      const places = shares.flatMap((x) => shares.map((y) => [x, y]));
      const cost = (/** @type {number[]} */ place) =>
        Math.hypot(...place.map((share, i) => (share - corner[i]) * room[i]));
      for (
        const [x, y] of room.every((length) => length >= 0)
          ? places.toSorted((a, b) => cost(a) - cost(b))
          : []
      ) {
        const [left, top] = [region.left + 4 + x * room[0], region.top + 1 + y * room[1]];
        const box = { left, top, right: left + width, bottom: top + height };
        if (isFree(box)) return take({ box });
      }
      return null;
    },
  };
}
