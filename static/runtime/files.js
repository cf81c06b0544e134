import { make, one } from "./dom.js";

/**
 * Calls `take` with each file that is chosen in the view's file input or dropped on the view.
 * @param {HTMLElement} panel
 * @param {(file: File) => void} take
 */
export function acceptFiles(panel, take) {
  /** @type {HTMLInputElement} */
  const input = one(panel, "[type=file]");
  input.addEventListener("change", () => {
    if (input.files?.[0]) take(input.files[0]);
    input.value = ""; // so that the same file, mended, can be chosen again
  });
  /** @param {DragEvent} event */
  const dragged = (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    panel.classList.toggle("dropping", event.type === "dragover");
    if (event.type === "drop" && event.dataTransfer.files[0]) take(event.dataTransfer.files[0]);
  };
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    panel.addEventListener(type, dragged);
  }
}

/**
 * @param {Blob} blob
 * @returns {Promise<string>}
 */
export const asDataUrl = (blob) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.addEventListener("load", () => resolve(String(reader.result)));
    reader.addEventListener("error", reject);
    reader.readAsDataURL(blob);
  });

/**
 * @param {string} name
 * @param {Blob} content
 */
export function download(name, content) {
  const href = URL.createObjectURL(content);
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000); // Safari reads it only after the click
}
