import { snap, throttled } from "./store.js";

/** The value that `given` names, or undefined. With `tunable`, Python will check a schedule's parameters. */
export function parseValue(given, { options, bounds, step }, tunable = false) {
  const text = String(given).trim().toLowerCase();
  if (bounds) {
    const value = text ? Number(text.replace(",", ".")) : NaN;
    const fits = value >= bounds[0] && value <= bounds[1] && (step < 1 || Number.isInteger(value));
    return fits ? snap(value, step) : undefined;
  }
  if (tunable && /^[\w-]+:[\w=,.+-]+$/.test(text) && options.includes(text.split(":")[0])) return text;
  return options.find((option) => String(option).toLowerCase() === text);
}

/** Splits link parameters into usable values and the names of bad ones. Other sites' parameters pass by. */
export function parseParameters(entries, fields, live) {
  const values = {};
  const refused = [];
  for (const [field, given] of entries) {
    if (!Object.hasOwn(fields, field)) continue;
    const value = parseValue(given, fields[field], live && field === "schedule");
    if (value === undefined) refused.push(field);
    else values[field] = value;
  }
  return { values, refused };
}

/** Keeps in the address whatever differs from `defaults`, without adding to the history. */
export function keepAddress(store, fields, defaults) {
  const write = () => {
    const address = new URL(location.href);
    for (const field of Object.keys(fields)) {
      const value = store.values[field];
      const isUpload = field === "schedule" && value === "file";
      if (value === defaults[field] || value === null || isUpload) address.searchParams.delete(field);
      else address.searchParams.set(field, value);
    }
    history.replaceState(history.state, "", address);
  };
  // Safari allows about three such writes a second.
  store.subscribe(throttled(write, 350));
}
