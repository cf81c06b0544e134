/** Mounts a Bokeh figure with its texts and its theme's colours put in. */
export async function mountPlot(element, figure, { text, recolour }) {
  const json = JSON.stringify(figure)
    .replace(/\{\{([\w.-]+)\}\}/g, (_, key) => JSON.stringify(text(key)).slice(1, -1))
    .replace(/#[0-9a-f]{6}/g, recolour);
  const views = await Bokeh.embed.embed_item(JSON.parse(json), element);
  const [view] = views;
  view.el.inert = true; // or its event layer would be a tab stop, and would ignore touch-action
  // The borders are fixed, so Bokeh need not measure every tick label again before each paint.
  const checkLayout = view["_invalidate_layout_if_needed"]?.bind(view);
  view["_invalidate_layout_if_needed"] = () => view["_needs_layout"] && checkLayout();
  const { document: bokehDocument } = view.model;
  const sources = new Map([...bokehDocument.all_models].map((model) => [model.name, model]));
  return {
    element,
    view,
    /** Fills the layer called `name`. A value that is not an array is repeated down its column. */
    set(name, columns) {
      const length = Object.values(columns).find(Array.isArray)?.length ?? 1;
      const full = (column) => (Array.isArray(column) ? column : Array.from({ length }, () => column));
      const data = Object.fromEntries(Object.entries(columns).map(([key, column]) => [key, full(column)]));
      // Bokeh's comparison would find an image that was redrawn in place equal to itself.
      sources.get(name).setv({ data }, { check_eq: false });
    },
    clear(name) {
      const source = sources.get(name);
      if (source.get_length()) source.data = Object.fromEntries(source.columns().map((key) => [key, []]));
    },
    onResize(listener) {
      const { inner_width, inner_height } = view.model.properties;
      for (const size of [inner_width, inner_height]) size.change.connect(listener);
    },
    remove() {
      views.clear();
      Bokeh.documents.splice(Bokeh.documents.indexOf(bokehDocument), 1);
    },
  };
}
