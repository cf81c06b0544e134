// From what has been chosen to what this page can show.
/** @import { Field, Outline, Values } from "../types.d.ts" */
import { nearestIndex, valueOf } from "./store.js";

/**
 * A slider's usual values gain the one that the page opens with, so that it can be chosen again.
 * @param {Record<string, Field>} fields
 * @param {Values} values
 * @returns {Record<string, Field>}
 */
export function withOpeningValues(fields, values) {
  const widened = Object.entries(fields).map(([name, field]) => {
    if (field.kind !== "number" || !field.options.length) return [name, field];
    const options = [...new Set([...field.options, valueOf(values, name)])].toSorted((a, b) => a - b);
    return [name, { ...field, options }];
  });
  return Object.fromEntries(widened);
}

/**
 * The values within what their view offers, and the numbers that had to be changed for want of Python.
 * @param {Values} chosen
 * @param {Outline} outline
 * @param {Record<string, Field>} fields
 * @param {boolean} computes
 */
export function showable(chosen, { offers, parts }, fields, computes) {
  const values = { ...chosen };
  if (parts.length < 2 || !parts.includes(values.part ?? "")) values.part = null;
  const snapped = [];
  for (const [name, { kind, options }] of Object.entries(fields)) {
    const wanted = valueOf(values, name);
    if (offers[name] && !offers[name].includes(wanted)) Object.assign(values, { [name]: offers[name][0] });
    else if (kind === "number" && options.length && !computes && !options.includes(wanted)) {
      const shown = options[nearestIndex(options, wanted)];
      Object.assign(values, { [name]: shown });
      snapped.push({ name, wanted, shown });
    }
  }
  return { values, snapped };
}
