/** @import { Field, Text, Value, Values } from "../types.d.ts" */
import { snap, valueOf } from "./store.js";

/**
 * The value that `given` names, or undefined. Whether a text is a schedule is for Python to say.
 * @param {unknown} given
 * @param {Field} field
 * @returns {Value | undefined}
 */
export function parseValue(given, { kind, options, low, high, step }) {
  const text = String(given).trim().toLowerCase();
  if (kind === "choice") return options.find((option) => String(option).toLowerCase() === text);
  if (kind !== "number") return text.length <= high && (text || kind === "text") ? text : undefined;
  const value = text ? Number(text.replace(",", ".")) : NaN;
  return value >= low && value <= high && (step < 1 || Number.isInteger(value))
    ? snap(value, step)
    : undefined;
}

/**
 * Why `parseValue` refuses what it does.
 * @param {Field} field
 * @param {Text} text
 */
export function expectation({ kind, options, low, high, step }, text) {
  if (kind === "choice") return text("expected.choice", { options: options.join(", ") });
  return text(`expected.${kind === "number" ? (step < 1 ? "number" : "whole") : "text"}`, { low, high });
}

/**
 * `base` with whatever differs from `defaults`. Other sites' parameters stay.
 * @param {string} base
 * @param {Partial<Values>} values
 * @param {Values} defaults
 */
export function addressOf(base, values, defaults) {
  const address = new URL(base);
  for (const field of Object.keys(defaults)) {
    const value = valueOf(values, field) ?? valueOf(defaults, field);
    if (value === valueOf(defaults, field)) address.searchParams.delete(field);
    else address.searchParams.set(field, value);
  }
  return address.href;
}
