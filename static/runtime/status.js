/** @import { Text, Wording } from "../types.d.ts" */
import { make, one, show, write } from "./dom.js";

const PATIENCE_MS = 500;
export const STALL_MS = 8000;

/**
 * The notices about values that could not be used, and the box that says what a view is waiting for.
 * @param {HTMLElement} root
 * @param {Text} text
 * @param {() => void} redraw
 */
export function createStatus(root, text, redraw) {
  const [notice, box] = [one(root, ".notice"), one(root, ".waiting")];
  const beside = make("p", { className: "problem", role: "alert" });
  /** @type {Map<string, { wording: Wording, control?: Element }>} */
  const complaints = new Map();
  /** @type {number | null} */
  let since = null;
  /** @type {ReturnType<typeof setTimeout>[]} */
  let timers = [];
  /** @type {Element | null} */
  let touched = null;
  for (const type of ["pointerdown", "focusin"]) {
    root.addEventListener(type, ({ target }) => (touched = /** @type {Element} */ (target).closest("form")));
  }

  /** Something has come, so any wait starts anew. */
  function progress() {
    since = null;
    timers.forEach(clearTimeout);
    timers = [];
  }

  return {
    progress,
    /**
     * It stands by its control if it has one, and until `resolve` is called for its field.
     * @param {string} field
     * @param {Wording} wording
     * @param {Element} [control]
     */
    complain(field, wording, control) {
      complaints.set(field, { wording, control });
      redraw();
    },
    /** @param {string} field */
    resolve: (field) => void (complaints.delete(field) && redraw()),
    /**
     * @param {HTMLElement} panel
     * @param {object} now
     * @param {string[]} now.remarks true just now, and so not kept
     * @param {string | null} now.doing what is being waited for
     * @param {string | null} now.trouble why it has not come
     * @param {boolean} now.outdated whether the view shows an earlier state than its controls
     */
    show(panel, { remarks, doing, trouble, outdated }) {
      const kept = [...complaints.values()];
      write(
        notice,
        [...kept.filter(({ control }) => !control).map(({ wording }) => wording()), ...remarks].join(" "),
      );
      const typed = kept.findLast(({ control }) => control);
      if (!typed) beside.remove();
      else if (beside.parentElement !== typed.control?.parentElement) typed.control?.after(beside);
      write(beside, typed?.wording() ?? "");

      if (!doing) progress();
      else if (since === null) {
        since = performance.now();
        timers = [PATIENCE_MS, STALL_MS].map((delay) => setTimeout(redraw, delay + 20));
      }
      const waited = since === null ? 0 : performance.now() - since;
      const message = trouble ??
        (waited >= STALL_MS ? text("stalled") : waited >= PATIENCE_MS ? doing : null);
      panel.classList.toggle("stale", Boolean(message) && outdated);
      show(box, Boolean(message));
      write(one(box, "span"), message ?? "");
      if (!message) return;
      show(one(box, "progress"), Boolean(doing));
      one(box, "progress").ariaLabel = text("computing");
      const place = touched && panel.contains(touched)
        ? touched
        : panel.querySelector("form:not([hidden])") ?? panel;
      if (box.parentElement !== place) place.append(box);
    },
  };
}
