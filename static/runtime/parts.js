import { all, show } from "./dom.js";
import { afterPaint } from "./timing.js";

/**
 * A view's forms, one for each of its questions.
 * @param {HTMLElement} panel
 * @param {AbortSignal} signal
 */
export function attachParts(panel, signal) {
  const forms = all(panel, "form");
  /** @type {Map<Element, boolean>} */
  const inSight = new Map();
  const observer = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) inSight.set(target, isIntersecting);
  });
  for (const form of forms) observer.observe(form);
  signal.addEventListener("abort", () => observer.disconnect());
  const unseen = () => forms.filter((form) => inSight.get(form) === false);

  return {
    unseen: () => unseen().map((form) => form.dataset.part),
    /** @param {string | null} part null for all */
    show: (part) => forms.forEach((form) => show(form, !part || form.dataset.part === part)),
    /** Leaves the next frame to the parts in sight, when every element is about to be restyled. */
    async postponeUnseen() {
      if (unseen().length === forms.length) return; // its tab may be opening
      const postponed = unseen().filter((form) => !form.matches("[hidden], :focus-within"));
      for (const form of postponed) form.style.contentVisibility = "hidden";
      await afterPaint();
      for (const form of postponed) form.style.contentVisibility = "";
    },
  };
}
