// All that the scripts know of BokehJS, much of it unpublished. A test checks that these names exist.
/** @import { Box } from "../types.d.ts" */

/**
 * @typedef {object} Style
 * @property {Box} borders in pixels
 * @property {{ x: { start: number, end: number }, y: { start: number, end: number } }} ranges
 * @property {{ family: string, size: number, colour: string }} font
 *
 * @typedef {Awaited<ReturnType<typeof mountFigure>>} Figure
 */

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
  const [plot] = bokehDocument.roots();
  plot.default_view = fitted(plot.default_view, signal);
  const views = await Bokeh.embed.add_document_standalone(bokehDocument, element);
  const [view] = views;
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
    /** @param {boolean} resting */
    rest(resting) {
      for (const { canvas, bbox, pixel_ratio } of sheetsOf(view)) {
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

/** @type {(view: any) => any[]} */
const sheetsOf = ({ canvas_view }) => [canvas_view.primary, canvas_view.overlays];

/**
 * Bokeh's view of a plot, changed for one figure alone, as a Panel app's own figures share the library.
 * @param {any} PlotView
 * @param {AbortSignal} signal
 */
const fitted = (PlotView, signal) =>
  class extends PlotView {
    /** Bokeh 3.9 has each plot listen to the viewport for good, which would keep a removed one alive. */
    connect_signals() {
      const viewport = /** @type {any} */ (visualViewport ?? {});
      viewport.addEventListener = (/** @type {string} */ type, /** @type {EventListener} */ listener) =>
        EventTarget.prototype.addEventListener.call(viewport, type, listener, { signal });
      super.connect_signals();
      delete viewport.addEventListener;
    }

    /** @param {HTMLElement} target */
    build(target) {
      mendPainting(this);
      spareWork(this);
      super.build(target);
    }

    /** There are no tools. Their layer would be a tab stop and take touches, and their icons are 90 kB of style. */
    render() {
      super.render();
      this.canvas_view.events_el.remove();
      for (const sheet of this.canvas_view.shadow_el.querySelectorAll("style")) {
        if (sheet.textContent.includes("--bokeh-icon")) sheet.remove();
      }
    }
  };

/** @param {any} view */
function mendPainting(view) {
  for (const sheet of sheetsOf(view)) {
    sheet.clear = () => {
      // Bokeh clears from half a pixel in, so what once crossed the left or top edge would stay.
      sheet.ctx.clearRect(-1, -1, sheet.bbox.width + 2, sheet.bbox.height + 2);
      sheet.ctx.beginPath(); // or it strokes the last paint's last path with the outline
    };
  }
  // Bokeh does not cut an overlay's lines and areas at the frame.
  for (const layer of view.computed_renderer_views) {
    if (layer.model.glyph?.xs) Object.defineProperty(layer, "needs_clip", { value: true });
  }
}

/**
 * Switches off what Bokeh does for features that no chart has, which is most of a paint.
 * @param {any} view
 */
function spareWork(view) {
  const skip = () => {};
  // The borders are fixed, so the axes need not measure their labels to claim room.
  for (const axis of view.axis_views) {
    Object.defineProperty(axis, "extents", { value: { tick: 0, tick_label: 0, axis_label: 0 } });
  }
  // No range follows the data.
  Object.defineProperty(view, "invalidate_dataranges", { set: skip });
  // Moving a box rewrites a style sheet. The canvas stays where it is, and the other boxes are empty.
  for (const box of view.element_views) {
    box.reposition = box === view.canvas_view ? skip : () => box.el.remove();
  }
  for (const part of view.computed_renderer_views) part.render_to = part.update_position = skip;
  // Nothing is styled by CSS, and reading it lays the page out.
  Object.defineProperty(view, "base_font_size", { value: null });
  for (const part of [view, ...view.computed_renderer_views]) {
    for (const visual of [...part.visuals, ...part.glyph?.visuals ?? []]) visual["_get_css_value"] = () => "";
    if (!part.glyph) continue;
    // Nothing is looked up by its place: lines are cut at the frame, and `markColumns` drops marks beyond it.
    Object.assign(part.glyph, { "_mask_data": null, index_data: skip });
    // Nothing is selected, muted or thinned out.
    const unused = [part.selection_glyph, part.nonselection_glyph, part.muted_glyph, part.decimated_glyph];
    for (const glyph of unused) Object.assign(glyph, { set_data: skip, set_visuals: skip, map_data: skip });
  }
}

/** @param {any} bokehDocument */
function controlsOf(bokehDocument) {
  const [plot] = bokehDocument.roots();
  const named = new Map([...bokehDocument.all_models].map((model) => [model.name, model]));
  let lettered = "";
  return {
    /**
     * @param {string} layer
     * @param {Record<string, unknown[]>} data
     */
    fill(layer, data) {
      if (!named.has(layer)) throw new Error(`The chart has no layer ${layer}`);
      named.get(layer).data = data;
    },
    /** @param {Style} style */
    style({ borders, ranges: { x, y }, font }) {
      plot.setv(
        Object.fromEntries(Object.entries(borders).map(([side, width]) => [`min_border_${side}`, width])),
      );
      plot.x_range.setv({ start: x.start, end: x.end });
      plot.y_range.setv({ start: y.start, end: y.end });
      if (lettered === (lettered = JSON.stringify(font))) return;
      const lettering = {
        major_label_text_font: font.family,
        major_label_text_font_size: `${font.size}px`,
        major_label_text_color: font.colour,
      };
      // Told of the change, an axis would have the whole figure laid out again.
      for (const axis of plot.side_panels) axis.setv(lettering, { no_change: true });
      plot.change.emit();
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
