/** @import { Field, Store } from "../types.d.ts" */
import { snap, valueOf } from "./store.js";

/** @typedef {{ from: number, began: number, value?: unknown }} Run */

const PLAY_MS = 8000;

/**
 * Runs a field to its end, through its usual values if it has them. Any other change of that field, or of the
 * view, pauses it.
 * @param {HTMLElement} button
 * @param {Field} field
 * @param {Store} store
 * @param {AbortSignal} signal
 */
export function attachPlayer(button, { options, ...range }, store, signal) {
  const name = button.dataset.play ?? "";
  const { low, high, step } = options.length ? { low: 0, high: options.length - 1, step: 1 } : range;
  /** @type {Run | null} */
  let run = null;
  /** @param {Run | null} next */
  const setRun = (next) => {
    run = next;
    button.ariaPressed = String(Boolean(run));
  };
  /**
   * @param {Run | null} current
   * @param {number} now
   */
  const advance = (current, now) => {
    if (!current || run !== current || signal.aborted) return;
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const share = Math.max(0, now - current.began) / PLAY_MS;
    const moved = (calm ? Math.floor(share * 10) / 10 : share) * (high - low);
    const place = Math.min(high, snap(current.from + moved, step));
    current.value = options.length ? options[place] : place;
    store.set({ [name]: current.value });
    if (place === high) setRun(null);
    else requestAnimationFrame((time) => advance(current, time));
  };
  button.addEventListener("click", () => {
    const value = valueOf(store.values, name);
    const place = options.length ? Math.max(0, options.indexOf(value)) : value;
    const next = run ? null : { from: place < high ? place : low, began: performance.now() };
    setRun(next);
    advance(next, performance.now());
  });
  store.subscribe((changes) => {
    if (run && ("view" in changes || (name in changes && valueOf(changes, name) !== run.value))) setRun(null);
  });
  setRun(null);
}
