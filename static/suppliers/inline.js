/** @import { Answer, Supplier } from "../types.d.ts" */
import { all, make } from "../runtime/dom.js";
import { once } from "../runtime/timing.js";

/** Promises that more of the page has come, or says false if it is all here. */
function more() {
  if (document.readyState !== "loading") return false;
  return new Promise((resolve) => {
    const observer = new MutationObserver(() => (observer.disconnect(), resolve(true)));
    observer.observe(document.body, { childList: true });
    document.addEventListener("DOMContentLoaded", () => resolve(true), { once: true });
  });
}

/** @param {string} selector */
const complete = (selector) => all(document, `script${selector}:has(+ template)`);

/**
 * The chunks that `whole_page` in app/hosts/documents.py puts after the script, as they come.
 * @param {Supplier | null} server for what the page does not hold
 * @returns {Supplier}
 */
export function inlineSupplier(server) {
  /** @type {Record<string, Record<string, Answer>>} */
  const packs = {};

  /** @param {string} view */
  function packSoFar(view) {
    for (const chunk of complete("[data-view]").filter(({ dataset }) => dataset.view === view)) {
      Object.assign(packs[view] ??= {}, JSON.parse(chunk.textContent ?? ""));
      chunk.remove();
    }
    return packs[view] ?? {};
  }

  return {
    computes: Boolean(server),
    takesFiles: server?.takesFiles ?? false,
    home: server?.home ?? null,
    async ask(question, options) {
      const [view] = JSON.parse(question.key);
      while (!packSoFar(view)[question.key] && (await more()));
      return packSoFar(view)[question.key] ?? server?.ask(question, options) ?? { problem: "not_held" };
    },
    async pack(view) {
      while (await more());
      return packSoFar(view);
    },
    bokeh: once(async () => {
      while (!complete("[data-bokeh]").length && (await more()));
      const [source] = complete("[data-bokeh]");
      // A page that was cut short has none, but its server does.
      if (!source) return server ? server.bokeh() : Promise.reject(new Error("The page was cut short"));
      const script = make("script", { text: source.textContent ?? "" });
      source.replaceWith(script);
      script.remove();
      return /** @type {any} */ (script).Bokeh;
    }),
  };
}
