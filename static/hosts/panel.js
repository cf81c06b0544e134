// The widget as a Panel component, whose state is kept in step with Python's.
/** @import { FromPanel, Opening, Scripts, Supplier, ToPanel, Values } from "../types.d.ts" */
import { throttled } from "../runtime/timing.js";
import { mountWidget } from "../runtime/widget.js";
import { onConnection } from "../charts/bokeh.js";

const SYNC_MS = 100;

/**
 * @typedef {object} Model What Panel shows a script of `NoiseWidget`.
 * @property {string} opening
 * @property {Values} latest
 * @property {(message: ToPanel) => void} send_msg
 * @property {(event: string, listener: (message: FromPanel) => void) => void} on
 */

/**
 * @param {Scripts} scripts
 * @param {{ model: Model, el: HTMLElement, view: unknown }} component
 */
export function start(scripts, { model, el, view }) {
  // Panel and Bokeh keep their listeners long after a removal, so these hold the widget only through `live`.
  /** @type {ReturnType<typeof connect> | null} */
  let live = connect(scripts, model, el);
  model.on("msg:custom", (message) => live?.receive(message));
  onConnection(view, (isUp) => live?.setConnected(isUp));
  model.on("remove", () => {
    live?.remove();
    live = null;
  });
}

/**
 * @param {Scripts} scripts
 * @param {Model} model
 * @param {HTMLElement} el
 */
function connect(scripts, model, el) {
  const page = Math.random().toString(36);
  /** @type {Map<string, (reply: string) => void>} */
  const waiting = new Map();
  const UNREACHABLE = JSON.stringify({ problem: "unreachable" });
  let tickets = 0;
  let connected = true;
  /** @type {Partial<Values>} */
  let unsent = {};

  function sendChanges() {
    if (!connected || !Object.keys(unsent).length) return;
    model.send_msg({ changes: unsent, page });
    unsent = {};
  }

  /**
   * @param {ToPanel} message
   * @param {AbortSignal} [signal]
   */
  async function send(message, signal) {
    if (!connected) return JSON.parse(UNREACHABLE);
    const ticket = `${page}/${tickets++}`;
    signal?.addEventListener(
      "abort",
      () => connected && waiting.has(ticket) && model.send_msg({ withdrawn: ticket }),
    );
    /** @type {Promise<string>} */
    const reply = new Promise((resolve) => waiting.set(ticket, resolve));
    model.send_msg({ ...message, ticket });
    return JSON.parse(await reply.finally(() => waiting.delete(ticket)));
  }

  /** @type {Supplier} */
  const supplier = {
    computes: true,
    takesFiles: true,
    home: null,
    ask: (question, { signal }) => send({ question }, signal),
    pack: (pack) =>
      send({ pack }).then((reply) => (reply.problem ? Promise.reject(new Error(reply.problem)) : reply)),
    bokeh: () => Promise.resolve(/** @type {any} */ (window).Bokeh),
  };
  /** @type {Opening} */
  const opening = JSON.parse(model.opening);
  const widget = mountWidget(el, opening, { scripts, supplier, place: "panel", linkBase: null });
  const sendSoon = throttled(sendChanges, SYNC_MS);
  widget.store.set(model.latest, false);
  widget.store.subscribe((changes, byVisitor) => {
    if (!byVisitor) return;
    Object.assign(unsent, changes);
    sendSoon();
  });
  widget.start();
  return {
    remove: widget.remove,
    /** @param {FromPanel} message */
    receive({ ticket, reply, changes, page: author }) {
      if (ticket && reply) waiting.get(ticket)?.(reply);
      if (!changes || author === page) return;
      unsent = Object.fromEntries(Object.entries(unsent).filter(([field]) => !(field in changes)));
      widget.store.set(changes, false);
    },
    /** @param {boolean} isUp */
    setConnected(isUp) {
      connected = isUp;
      if (isUp) sendChanges();
      else for (const resolve of waiting.values()) resolve(UNREACHABLE);
    },
  };
}
