/** @import { Look, Plot } from "../types.d.ts" */
import { all, make, makeSvg, one } from "../runtime/dom.js";
import { download } from "../runtime/files.js";

const MARGIN = 12;
const PNG_WIDTH = 2000;
const NO_BREAK = "\u00a0";

/**
 * Saves the figure that a button belongs to, with its caption and the choices that it was drawn for.
 * @param {HTMLElement} button
 * @param {Plot[]} plots
 * @param {Look} look
 * @param {string} schedule the chosen one's name
 */
export async function saveFigure(button, plots, { colour }, schedule) {
  const figure = /** @type {HTMLElement} */ (button.closest("figure"));
  button.closest("details")?.removeAttribute("open");
  const bottom = Math.max(
    ...all(figure, ":scope > :not([hidden])").map((child) => child.getBoundingClientRect().bottom),
  );
  const line = figure.appendChild(
    make("p", { className: "choices" }, choicesIn(figure.closest("form") ?? figure, schedule)),
  );
  const { x, y, width } = figure.getBoundingClientRect();
  // The layout may give a figure more height than it fills.
  line.style.top = `${bottom - y + MARGIN / 2}px`;
  const size = {
    width: Math.ceil(Math.max(width, line.scrollWidth) + 2 * MARGIN),
    height: Math.ceil(line.getBoundingClientRect().bottom - y + 2 * MARGIN),
  };
  const content = makeSvg(
    "g",
    { transform: `translate(${MARGIN - x} ${MARGIN - y})` },
    ...shapesOf(figure, plots),
  );
  line.remove();
  const paper = makeSvg("rect", { ...size, fill: colour("paper") });
  const picture = makeSvg("svg", { ...size, viewBox: `0 0 ${size.width} ${size.height}` }, paper, content);
  const source = new XMLSerializer().serializeToString(picture);
  const name = `${figure.closest("section")?.id}-${figure.dataset.figure}.${button.dataset.save}`;
  const isVector = button.dataset.save === "svg";
  download(name, isVector ? new Blob([source], { type: "image/svg+xml" }) : await asPng(source, size));
}

/**
 * @param {HTMLElement} form
 * @param {string} schedule
 */
function choicesIn(form, schedule) {
  /** @type {HTMLInputElement[]} */
  const controls = all(form, "label [data-field]:not([type=radio])");
  const choices = controls.filter((control) => control.offsetParent).map((control) => {
    const label = control.closest("label")?.querySelector("span")?.textContent;
    if (control.type === "checkbox") return control.checked && label;
    const value = control.querySelector(":checked")?.textContent ?? control.ariaValueText?.split(",")[0];
    return `${label}: ${value ?? control.value}`;
  });
  // A part names what it shows in `data-shows`, if that may be other than the chosen schedule.
  const subject = form.dataset.shows ?? (form.querySelector("[data-field=schedule]") && schedule);
  const unbroken = choices.map((choice) => choice && choice.replaceAll(" ", NO_BREAK));
  return [subject, ...unbroken].filter(Boolean).join(`${NO_BREAK}· `);
}

/**
 * What is on screen of a node, as shapes in the viewport's coordinates.
 * @param {Node} node
 * @param {Plot[]} plots
 * @returns {SVGElement[]}
 */
function shapesOf(node, plots) {
  if (node instanceof Text) return wordsOf(node);
  if (!(node instanceof HTMLElement) || node.matches("[hidden], .save, .unseen, select, button, input")) {
    return [];
  }
  const { x, y, width, height } = node.getBoundingClientRect();
  const plot = plots.find(({ element }) => element === node);
  if (plot) {
    return [
      makeSvg("g", { transform: `translate(${x} ${y})` }, plot.asSvg()),
      ...shapesOf(one(node, ".axis-title"), []),
    ];
  }
  const style = getComputedStyle(node);
  if (node instanceof HTMLCanvasElement) {
    return [
      makeSvg("image", {
        x,
        y,
        width,
        height,
        href: node.toDataURL(),
        style: `image-rendering:${style.imageRendering}`,
      }),
    ];
  }
  const ground = style.backgroundColor === "rgba(0, 0, 0, 0)"
    ? []
    : [groundOf({ x, y, width, height }, style)];
  const bottom = y + height;
  const rule = node.matches("th, td")
    ? [makeSvg("line", { x1: x, x2: x + width, y1: bottom, y2: bottom, stroke: style.borderBottomColor })]
    : [];
  return [...ground, ...rule, ...[...node.childNodes].flatMap((child) => shapesOf(child, plots))];
}

/**
 * A filled box, with its corners and its border.
 * @param {{ x: number, y: number, width: number, height: number }} box
 * @param {CSSStyleDeclaration} style
 */
function groundOf({ x, y, width, height }, style) {
  const edge = parseFloat(style.borderLeftWidth);
  return makeSvg("rect", {
    x: x + edge / 2,
    y: y + edge / 2,
    width: width - edge,
    height: height - edge,
    rx: parseFloat(style.borderTopLeftRadius) * (style.borderTopLeftRadius.endsWith("%") ? width / 100 : 1),
    fill: style.backgroundColor,
    stroke: style.borderLeftColor,
    "stroke-width": edge,
  });
}

/**
 * One text for each line that the browser has broken the node into.
 * @param {Text} node
 */
function wordsOf(node) {
  const parent = /** @type {HTMLElement} */ (node.parentElement);
  const { fontFamily, fontSize, fontWeight, color } = getComputedStyle(parent);
  const range = new Range();
  /** @type {{ box: DOMRect, words: string[] }[]} */
  const lines = [];
  for (const { 0: word, index } of node.data.matchAll(/[^ \n]+/g)) {
    range.setStart(node, index);
    range.setEnd(node, index + word.length);
    const box = range.getBoundingClientRect();
    // A word that has wrapped out of its box is out of sight.
    if (!box.width || box.top + box.height / 2 > parent.getBoundingClientRect().bottom) continue;
    if (lines.at(-1)?.box.top === box.top) lines.at(-1)?.words.push(word);
    else lines.push({ box, words: [word] });
  }
  const font = { "font-family": fontFamily, "font-size": fontSize, "font-weight": fontWeight, fill: color };
  return lines.map(({ box, words }) =>
    makeSvg(
      "text",
      { x: box.x, y: box.y + 0.8 * box.height, ...font },
      words.join(" ").replaceAll(NO_BREAK, " "),
    )
  );
}

/**
 * @param {string} source
 * @param {{ width: number, height: number }} size
 */
async function asPng(source, { width, height }) {
  const image = make("img", { src: `data:image/svg+xml,${encodeURIComponent(source)}` });
  await image.decode();
  const zoom = Math.max(2, Math.ceil(PNG_WIDTH / width));
  const canvas = new OffscreenCanvas(zoom * width, zoom * height);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}
