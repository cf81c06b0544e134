import { make } from "../runtime/dom.js";

/**
 * Runs a script, and gives what it has put on its own element.
 * @param {string} src
 * @returns {Promise<{ build?: string, content?: any, Bokeh?: any }>}
 */
export const runScript = (src) =>
  new Promise((resolve, reject) => {
    const script = document.head.appendChild(make("script", { src }));
    for (const type of ["load", "error"]) {
      script.addEventListener(type, () => {
        script.remove();
        if (type === "load") resolve(/** @type {any} */ (script));
        else reject(new Error(`${src} did not load`));
      });
    }
  });
