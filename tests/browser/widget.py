import re

from playwright.sync_api import expect

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
PROJECTOR = {"viewport": {"width": 1280, "height": 720}}
HALL = {"viewport": {"width": 1920, "height": 1080}}

_SETTLED = """async (root) => {
  const frames = () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  const busy = () => root.ariaBusy !== "false" ||
    [...root.querySelectorAll("section:not([hidden], .stale) .plot")]
    .filter((plot) => !plot.hidden && plot.checkVisibility())
    .some((plot) => plot.ariaBusy || !("drawn" in plot.dataset));
  const deadline = performance.now() + 60_000;
  do {
    await frames();
    if (performance.now() > deadline) throw new Error("The widget did not settle");
  } while (busy());
  await frames();
}"""
BOKEH_VIEW = "[...Bokeh.index].find((view) => box.contains(view.el))"


def value_of(shown):
    """A number from its notation on screen."""
    plain = shown.translate(str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789"))
    return float(re.sub("·10", "e", plain).replace("∞", "inf").rstrip("%"))


class Widget:
    """The view on screen, as a visitor and a course page see it. `within` holds one of several widgets."""

    def __init__(self, page, url=None, within=None):
        self.page = page
        if url:
            page.goto(url)
        self.root = (within or page).locator(".ns")
        self.settle()

    def __call__(self, selector):
        return self.root.locator(f"section:not([hidden]) form:not([hidden]) {selector}")

    def settle(self):
        """Waits until nothing is on its way and every chart is drawn."""
        self.root.evaluate(_SETTLED)

    def frame(self):
        self.page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")

    def readout(self, name):
        return self(f"[data-readout={name}]").first

    def number(self, readout):
        self.settle()
        return value_of(self.readout(readout).inner_text())

    def shows(self, **readouts):
        for name, text in readouts.items():
            expect(self.readout(name)).to_have_text(text)

    def slide(self, field, value):
        self(f"[type=range][data-field={field}]").first.fill(f"{value:g}")

    def choose(self, schedule):
        button = self(f'[type=radio][data-field=schedule][value="{schedule}"]')
        if button.count():
            button.first.check()
        else:
            self("select[data-field=schedule]").first.select_option(schedule)

    def open_tab(self, view):
        self.root.locator(f"[role=tab][value={view}]").click()
        expect(self.root.locator(f"section#{view}")).to_be_visible()
        self.settle()

    def upload(self, name, content):
        self("[type=file]").set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})

    def layer(self, plot, name):
        """What Bokeh has been given to draw."""
        self.settle()
        script = f"(box, name) => {BOKEH_VIEW}.model.document.get_model_by_name(name).data"
        return self(f"[data-plot={plot}]").evaluate(script, name)

    def place_of(self, plot, x, y):
        """Where on the page Bokeh draws a point."""
        script = f"""(box, [x, y]) => {{
          const [{{ frame }}, {{ left, top }}] = [{BOKEH_VIEW}, box.getBoundingClientRect()];
          return [left + frame.x_scale.compute(x), top + frame.y_scale.compute(y)];
        }}"""
        return self(f"[data-plot={plot}]").evaluate(script, [x, y])

    def labels(self, plot):
        self.settle()
        return self(f"[data-plot={plot}] > svg text").all_text_contents()


def census(page):
    """What a page holds once its garbage is gone."""
    devtools = page.context.new_cdp_session(page)
    for _ in range(2):
        page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
        devtools.send("HeapProfiler.collectGarbage")
    counters = devtools.send("Memory.getDOMCounters")
    return {
        "nodes": counters["nodes"],
        "listeners": counters["jsEventListeners"],
        "heap": devtools.send("Runtime.getHeapUsage")["usedSize"],
        "documents": page.evaluate("window.Bokeh?.documents.length"),
    }
