// All that the scripts know of BokehJS, much of it unpublished. A test checks that these names exist.
/** @import { Box } from "../types.d.ts" */

/**
 * @typedef {object} Style
 * @property {Box} borders in pixels
 * @property {{ x: { start: number, end: number }, y: { start: number, end: number } }} ranges
 * @property {{ below: string, left: string }} titles
 * @property {{ family: string, size: number, colour: string }} font
 *
 * @typedef {Awaited<ReturnType<typeof mountFigure>>} Figure
 */

/** @type {Promise<unknown>} */
let queue = Promise.resolve();

/**
 * Bokeh 3.9 has each plot listen to the viewport for good, which would keep a removed one alive.
 * @param {AbortSignal} signal
 * @param {() => Promise<any>} build
 */
function withRemovableListeners(signal, build) {
  const viewport = /** @type {any} */ (visualViewport ?? {});
  const built = queue.then(async () => {
    viewport.addEventListener = (/** @type {string} */ type, /** @type {EventListener} */ listener) =>
      EventTarget.prototype.addEventListener.call(viewport, type, listener, { signal });
    try {
      return await build();
    } finally {
      delete viewport.addEventListener;
    }
  });
  queue = built.catch(() => {});
  return built;
}

/**
 * `prepare` styles and fills the figure before its first layout. It is removed when `signal` is aborted.
 * @param {any} Bokeh
 * @param {HTMLElement} element
 * @param {string} json
 * @param {AbortSignal} signal
 * @param {(figure: ReturnType<typeof controlsOf>) => void} prepare
 */
export async function mountFigure(Bokeh, element, json, signal, prepare) {
  const bokehDocument = Bokeh.require("document").Document.from_json(JSON.parse(json));
  const controls = controlsOf(bokehDocument);
  prepare(controls);
  // Bokeh does not cut an overlay at the frame, so its lines and areas stay hidden until it is told to.
  const uncut = [...bokehDocument.all_models].filter((model) => model.level === "overlay" && model.glyph?.xs);
  for (const layer of uncut) layer.visible = false;
  const views = await withRemovableListeners(
    signal,
    () => Bokeh.embed.add_document_standalone(bokehDocument, element),
  );
  const [view] = views;
  view.el.inert = true; // or its event layer would be a tab stop, and would ignore touch-action
  // The borders are fixed, so Bokeh need not measure every tick label again before each paint.
  const checkLayout = view["_invalidate_layout_if_needed"].bind(view);
  view["_invalidate_layout_if_needed"] = () => view["_needs_layout"] && checkLayout();
  // Bokeh clears from half a pixel in, so what once crossed the left or top edge, as in a resize, would stay.
  const sheets = [view.canvas_view.primary, view.canvas_view.overlays];
  for (const sheet of sheets) {
    sheet.clear = () => sheet.ctx.clearRect(-1, -1, sheet.bbox.width + 2, sheet.bbox.height + 2);
  }
  for (const layer of view.computed_renderer_views) {
    if (!uncut.includes(layer.model)) continue;
    Object.defineProperty(layer, "needs_clip", { value: true });
    layer.model.visible = true;
  }
  const remove = () => {
    views.clear();
    bokehDocument.clear();
    Bokeh.documents.splice(Bokeh.documents.indexOf(bokehDocument), 1);
  };
  if (signal.aborted) remove();
  else signal.addEventListener("abort", remove);
  return {
    ...controls,
    /** Bokeh would paint a frame later, and skip every other frame of an animation. */
    paint: () => void view.paint(),
    /** @param {boolean} resting A resting figure gives up its pixels, which are most of its memory. */
    rest(resting) {
      for (const { canvas, bbox, pixel_ratio } of sheets) {
        canvas.width = resting ? 0 : bbox.width * pixel_ratio;
      }
      if (resting) return;
      view.invalidate_painters();
      view.paint();
    },
    /** @returns {SVGSVGElement} */
    asSvg: () => view.export("svg").ctx.get_svg(),
  };
}

/** @param {any} bokehDocument */
function controlsOf(bokehDocument) {
  const [plot] = bokehDocument.roots();
  const named = new Map([...bokehDocument.all_models].map((model) => [model.name, model]));
  return {
    /**
     * @param {string} layer
     * @param {Record<string, unknown[]>} data
     */
    fill(layer, data) {
      if (!named.has(layer)) throw new Error(`The chart has no layer ${layer}`);
      named.get(layer).setv({ data }, { check_eq: false });
    },
    /** @param {Style} style */
    style({ borders, ranges: { x, y }, titles, font }) {
      plot.setv(
        Object.fromEntries(Object.entries(borders).map(([side, width]) => [`min_border_${side}`, width])),
      );
      plot.x_range.setv({ start: x.start, end: x.end });
      plot.y_range.setv({ start: y.start, end: y.end });
      const lettering = ["major_label", "axis_label"].flatMap((part) => [
        [`${part}_text_font`, font.family],
        [`${part}_text_font_size`, `${font.size}px`],
        [`${part}_text_color`, font.colour],
      ]);
      for (const [side, title] of Object.entries({ ...titles, right: "" })) {
        named.get(side)?.setv({ ...Object.fromEntries(lettering), axis_label: title || null });
      }
    },
  };
}

/**
 * Tells a Panel component's script when its session's socket drops and returns.
 * @param {any} componentView
 * @param {(isUp: boolean) => void} listener
 */
export function onConnection(componentView, listener) {
  componentView.model.document.on_event("connection_lost", () => listener(false));
  componentView.model.document.on_event("client_reconnected", () => listener(true));
}
