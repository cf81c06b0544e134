const superscript = (digits) => digits.replace(/./g, (digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[digit] ?? "⁻");
const inProse = (value) =>
  String(value).replace(
    /^([\d.]+)e(-?\d+)$/,
    (_, mantissa, exponent) => `${mantissa}·10${superscript(exponent)}`,
  );

/**
 * Looks "a.b" up in the first section that has it. "{x}" in a text takes a value,
 * and "{x:unit}" also the form of `unit` that goes with that number.
 */
export function createTexts(lang, ...sections) {
  const plurals = new Intl.PluralRules(lang);
  const find = (key) =>
    sections
      .map((section) => key.split(".").reduce((node, part) => node?.[part], section[lang]))
      .find(Boolean);
  return (key, values = {}) =>
    (find(key) ?? key.split(".").at(-1)).replace(
      /\{(\w+)(?::(\w+))?\}/g,
      (_, name, unit) =>
        inProse(values[name]) +
        (unit ? `\u00a0${find(`unit.${unit}.${plurals.select(Number(values[name]))}`)}` : ""),
    );
}

export function fillTexts(elements, text) {
  for (const element of elements) {
    if (element.dataset.text) element.textContent = text(element.dataset.text);
    if (element.dataset.label) element.setAttribute("aria-label", text(element.dataset.label));
  }
}

export const TRANSLATED = "[data-text], [data-label]";

/** Leaves equal text alone, which spares the browser a layout and a screen reader a repeat. */
export function write(element, content) {
  if (element.textContent !== String(content)) element.textContent = content;
}

/** A schedule's name for people: translated, with any parameters, or the name of the visitor's file. */
export function scheduleName(schedule, file, text) {
  if (schedule === "file") return file.length > 32 ? `${file.slice(0, 31)}…` : file;
  const [name, settings] = schedule.split(":");
  return text(`schedule.${name}`) + (settings ? "*" : "");
}
