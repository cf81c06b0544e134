import { all, show } from "./dom.js";
import { afterPaint } from "./timing.js";

/** A change may shorten what stands above a box, and so bring it on screen. */
const MARGIN = "100px";

/**
 * A view's forms, one for each of its questions.
 * @param {HTMLElement} panel
 * @param {AbortSignal} signal
 */
export function attachParts(panel, signal) {
  const forms = all(panel, "form");
  /** @type {Set<Element>} Forms and their children. One that takes no room may be about to show. */
  const offScreen = new Set();
  const observer = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting, boundingClientRect } of entries) {
      if (!isIntersecting && boundingClientRect.height) offScreen.add(target);
      else offScreen.delete(target);
    }
  }, { rootMargin: MARGIN });
  for (const box of all(panel, "form, form > *")) observer.observe(box);
  signal.addEventListener("abort", () => observer.disconnect());

  return {
    /** @param {string | null} part null for all */
    show: (part) => forms.forEach((form) => show(form, !part || form.dataset.part === part)),
    /** Leaves the next frame to what is in sight, when most elements are about to be restyled. */
    async postponeUnseen() {
      const shown = forms.filter((form) => !form.hidden);
      if (shown.every((form) => offScreen.has(form))) return; // its tab may be opening
      const postponed = shown
        .flatMap((form) => (offScreen.has(form) ? form : all(form, ":scope > *")))
        .filter((box) => offScreen.has(box) && !box.matches("[hidden], :focus-within"));
      for (const box of postponed) box.style.contentVisibility = "hidden";
      await afterPaint();
      for (const box of postponed) box.style.contentVisibility = "";
    },
  };
}
