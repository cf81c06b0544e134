/** @import { Site, Supplier } from "../types.d.ts" */
import { once } from "../runtime/timing.js";
import { runScript } from "./script.js";

// A connection that died in a sleep may never say so.
const [ANSWER_MS, UPLOAD_MS] = [30_000, 600_000];

/**
 * The routes of app/hosts/routes.py.
 * @param {Site} site
 * @param {string} from the address that the site's base is relative to
 * @returns {Supplier}
 */
export function serverSupplier({ base, build }, from) {
  const visitor = crypto.getRandomValues(new Uint32Array(2)).join("");
  /**
   * @param {string} path
   * @param {Record<string, string>} [query]
   */
  const address = (path, query) =>
    new URL(`${base}${path}?${new URLSearchParams({ ...query, build })}`, from).href;
  /** @param {Response} response */
  const parsed = (
    response,
  ) => (response.ok ? response.json() : Promise.reject(new Error(response.statusText)));
  const home = new URL(`${base}../`, from);
  return {
    computes: true,
    takesFiles: origin === home.origin,
    home: home.href,
    ask(question, { signal, own }) {
      const limit = AbortSignal.any([signal, AbortSignal.timeout(question.upload ? UPLOAD_MS : ANSWER_MS)]);
      const post = {
        method: "POST",
        headers: { "Content-Type": "application/json" },
        body: JSON.stringify(question),
      };
      const url = address("piece", own ? { visitor } : { key: question.key, visitor });
      return fetch(url, { ...(own && post), signal: limit })
        .then((response) => (response.status === 413 ? { problem: "too_large" } : parsed(response)))
        .catch(() => ({ problem: "unreachable" }));
    },
    pack: (view) => fetch(address(`pack/${view}`), { priority: "low" }).then(parsed),
    bokeh: once(async () => (await runScript(address("bokeh.js"))).Bokeh),
  };
}
