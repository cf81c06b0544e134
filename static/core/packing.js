// Undoes app/packing.py.

const unpacked = new WeakMap();

/** A column of numbers as Python wrote them. */
export function written(runs) {
  const expand = ([decimals, exponent, differences]) => {
    let digits = 0;
    return differences.map((difference) => `${(digits += difference) / 10 ** decimals}${exponent}`);
  };
  if (!unpacked.has(runs))
    unpacked.set(
      runs,
      runs.flatMap((run) => (Array.isArray(run) ? expand(run) : run)),
    );
  return unpacked.get(runs);
}

/** Points from x, y, x, y… in hundredths. */
export function unpackPoints(flat) {
  const axis = (offset) => Array.from({ length: flat.length / 2 }, (_, i) => flat[2 * i + offset] / 100);
  return { x: axis(0), y: axis(1) };
}
