// Finds room for labels among the curves that are drawn. Everything here is in pixels.
/** @import { Box, Point } from "../types.d.ts" */

/**
 * @typedef {{ points: Point[], named: boolean }} Stroke
 * @typedef {{ width: number, height: number }} Size
 * @typedef {{ box: Box, anchor?: Point, leader?: [Point, Point] }} Spot
 * @typedef {{ anchor: Point, dx: number, dy: number, x: number, y: number }} Ray It ends at x, y.
 */

const CELL = 2;
const CLEARANCE = 2.5;
const MOST_ANCHORS = 40;
// A cell holds a bit for each thing in it. Named curves take the bits above these two, in turn.
const [PLAIN, LABEL, ANYTHING] = [1, 2, -1];
const NAMED_BITS = 29;
/** In heights of a label: from a curve to its name, and the lengths of leaders, which are the second choice. */
const [GAP, ...LEADERS] = [0.4, 1.1, 2, 3.2, 5, 8];
/** In the same heights, the strip along the frame's foot where a curve is named last. */
const FOOT = 2;
/** From a name to any other named curve. */
const APART = 0.75;
const DIRECTIONS = [[1, -1], [-1, 1], [0, -1], [0, 1], [1, 0], [-1, 0], [-1, -1], [1, 1]].map(([dx, dy]) => ({
  dx,
  dy,
}));
const SHARES = Array.from({ length: 13 }, (_, i) => i / 12);

/** One map serves every placer in turn: a new one each time costs more than the placing. */
let cells = new Int32Array();

/**
 * @param {Point} point
 * @returns {Box}
 */
const boxAt = ([x, y]) => ({ left: x, top: y, right: x, bottom: y });

/** @type {(anchor: Point, reach: number) => Ray[]} */
const raysFrom = (anchor, reach) =>
  DIRECTIONS.map(({ dx, dy }) => ({ anchor, dx, dy, x: anchor[0] + dx * reach, y: anchor[1] + dy * reach }));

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
      const x = x0 + ((x1 - x0) * step) / steps;
      const y = y0 + ((y1 - y0) * step) / steps;
      if (x >= left && x <= right && y >= top && y <= bottom) traced.push([x, y]);
    }
  });
  return traced;
}

/**
 * A map of what lies where in the frame. Each label that is placed joins it. It holds until the next is made.
 * @param {Box} frame
 * @param {Stroke[]} strokes
 */
export function createPlacer(frame, strokes) {
  const columns = Math.ceil(frame.right / CELL) + 1;
  const count = columns * (Math.ceil(frame.bottom / CELL) + 1);
  cells = cells.length < count ? new Int32Array(count) : cells.fill(0, 0, count);
  const bitOf = (/** @type {number} */ index) => (strokes[index].named ? 4 << index % NAMED_BITS : PLAIN);
  const traces = strokes.map(({ points }) => trace(points, frame));

  /**
   * @param {Point[]} points
   * @param {number} bit
   */
  function mark(points, bit) {
    for (const point of points) {
      cells[Math.floor(point[1] / CELL) * columns + Math.floor(point[0] / CELL)] |= bit;
    }
  }
  traces.forEach((traced, index) => mark(traced, bitOf(index)));

  /**
   * Whether any of these bits lies within `margin` of the box.
   * @param {Box} box
   * @param {number} margin
   * @param {number} bits
   */
  function touches(box, margin, bits) {
    const first = Math.floor(Math.max(box.left - margin, frame.left) / CELL);
    const last = Math.floor(Math.min(box.right + margin, frame.right) / CELL);
    const end = Math.min(box.bottom + margin, frame.bottom) / CELL;
    for (let row = Math.floor(Math.max(box.top - margin, frame.top) / CELL); row <= end; row++) {
      for (let cell = row * columns + first; cell <= row * columns + last; cell++) {
        if (cells[cell] & bits) return true;
      }
    }
    return false;
  }

  /** @param {Box} box */
  const isFree = (box) =>
    box.left >= frame.left + 2 && box.right <= frame.right - 2 && box.top >= frame.top &&
    box.bottom <= frame.bottom && !touches(box, CLEARANCE, ANYTHING);

  /**
   * Whether any of these bits lies within a pixel of the segment.
   * @type {(x0: number, y0: number, x1: number, y1: number, bits: number) => boolean}
   */
  const crosses = (x0, y0, x1, y1, bits) => {
    const steps = Math.ceil(Math.hypot(x1 - x0, y1 - y0) / CELL);
    for (let step = 0; step <= steps; step++) {
      const x = x0 + ((x1 - x0) * step) / steps;
      const y = y0 + ((y1 - y0) * step) / steps;
      const cell = Math.floor((y - 1) / CELL) * columns + Math.floor((x - 1) / CELL);
      if ((cells[cell] | cells[cell + 1] | cells[cell + columns] | cells[cell + columns + 1]) & bits) {
        return true;
      }
    }
    return false;
  };

  /** @param {Spot} spot */
  function take(spot) {
    const { left, top, right, bottom } = spot.box;
    for (let row = Math.floor(top / CELL); row <= bottom / CELL; row++) {
      cells.fill(
        LABEL,
        row * columns + Math.floor(left / CELL),
        row * columns + Math.floor(right / CELL) + 1,
      );
    }
    mark(trace(spot.leader ?? [], frame), PLAIN);
    return spot;
  }

  /**
   * The box at the end of a ray, if it is free and no nearer than APART to what is avoided.
   * @param {Size} size
   * @param {Ray} ray
   * @param {number} avoided
   */
  function boxAtEnd({ width, height }, { dx, dy, x, y }, avoided) {
    const left = x + ((dx - 1) * width) / 2;
    const top = y + ((dy - 1) * height) / 2;
    const box = { left, top, right: left + width, bottom: top + height };
    return isFree(box) && !(avoided && touches(box, APART * height, avoided)) ? box : null;
  }

  /**
   * @param {Size} size
   * @param {Point[]} anchors
   * @param {number} avoided
   */
  function nextTo(size, anchors, avoided) {
    for (const anchor of anchors) {
      for (const ray of raysFrom(anchor, GAP * size.height)) {
        const box = boxAtEnd(size, ray, avoided);
        if (box) return take({ box, anchor });
      }
    }
    return null;
  }

  /**
   * All leaders grow together, and one that meets something is given up.
   * @param {Size} size
   * @param {Point[]} anchors
   * @param {number} avoided
   */
  function onLeader(size, anchors, avoided) {
    let rays = anchors.flatMap((anchor) => raysFrom(anchor, 0));
    for (const length of LEADERS) {
      const open = [];
      for (const ray of rays) {
        const { anchor, dx, dy, x, y } = ray;
        const reach = (length * size.height) / (dx && dy ? Math.SQRT2 : 1);
        ray.x = anchor[0] + dx * reach;
        ray.y = anchor[1] + dy * reach;
        if (crosses(x, y, ray.x, ray.y, avoided | LABEL)) continue;
        const box = boxAtEnd(size, ray, avoided);
        if (box) return take({ box, anchor, leader: [anchor, [ray.x, ray.y]] });
        open.push(ray);
      }
      rays = open;
    }
    return null;
  }

  /**
   * Beside one of the anchors, and nearer to it than to any other named curve; failing that, on a leader.
   * @param {Size} size
   * @param {Point[]} anchors
   * @param {number} own the bit of the curve that they lie on
   */
  function beside(size, anchors, own) {
    const rivals = ~(own | PLAIN | LABEL);
    const distinct = anchors.filter((anchor) => !touches(boxAt(anchor), 3, rivals));
    return nextTo(size, distinct, rivals) ?? onLeader(size, distinct, rivals) ??
      onLeader(size, distinct, 0) ?? onLeader(size, anchors, 0);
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
      const stride = Math.ceil(traced.length / MOST_ANCHORS);
      const anchors = traced.filter((_, i) => i % stride === 0);
      // Densities all trail off along the foot, where the eye cannot follow one of them.
      const isLow = (/** @type {Point} */ anchor) => Number(anchor[1] > frame.bottom - FOOT * size.height);
      return beside(size, nearestFirst(anchors, x, y).toSorted((a, b) => isLow(a) - isLow(b)), bitOf(index));
    },
    /**
     * The same spot again, if it is still free and its stroke still passes through its anchor.
     * @param {Spot} spot
     * @param {number} index of the stroke
     */
    again(spot, index) {
      const { box, anchor, leader } = spot;
      if (!anchor || !isFree(box) || !touches(boxAt(anchor), 1, bitOf(index))) return null;
      const rivals = ~(bitOf(index) | PLAIN | LABEL);
      const isClear = leader
        ? !crosses(...leader[0], ...leader[1], LABEL)
        : !touches(box, APART * (box.bottom - box.top), rivals);
      return isClear ? take(spot) : null;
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
      const [across, down] = [
        region.right - region.left - width - 8,
        region.bottom - region.top - height - 2,
      ];
      if (across < 0 || down < 0) return null;
      /** @type {(x: number, y: number) => Point} */
      const at = (x, y) => [region.left + 4 + x * across, region.top + 1 + y * down];
      const best = at(corner[0], corner[1]);
      /** @type {(place: Point) => Box} */
      const boxOf = ([left, top]) => ({ left, top, right: left + width, bottom: top + height });
      const place = isFree(boxOf(best))
        ? best
        : nearestFirst(SHARES.flatMap((x) => SHARES.map((y) => at(x, y))), ...best).find((each) =>
          isFree(boxOf(each))
        );
      return place ? take({ box: boxOf(place) }) : null;
    },
  };
}

/**
 * @param {Point[]} points
 * @param {number} x
 * @param {number} y
 */
function nearestFirst(points, x, y) {
  const distance = (/** @type {Point} */ point) => (point[0] - x) ** 2 + (point[1] - y) ** 2;
  return points.toSorted((a, b) => distance(a) - distance(b));
}
