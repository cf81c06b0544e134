// Spells keys as app/protocol/keys.py does.
/** @import { Outline, Values } from "../types.d.ts" */
import { valueOf } from "./store.js";

/** @param {string} view */
export const layoutKey = (view) => JSON.stringify([view]);

/** @param {string} id */
export const descriptionKey = (id) => JSON.stringify(["schedule", id]);

/**
 * @param {Outline} outline
 * @param {string} table
 * @param {Values} values
 */
export const tableKey = (outline, table, values) =>
  JSON.stringify([
    values.view,
    table,
    ...outline.tables[table].fields.map((field) => valueOf(values, field)),
  ]);

/**
 * The keys of the tables that a view is drawn from, by their names.
 * @param {Outline} outline
 * @param {Values} values
 */
export function tableKeys(outline, values) {
  const needed = Object.entries(outline.tables).filter(
    ([, { on_request, part }]) => !on_request && (!part || !values.part || part === values.part),
  );
  return Object.fromEntries(needed.map(([table]) => [table, tableKey(outline, table, values)]));
}
