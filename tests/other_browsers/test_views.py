import base64
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from schedules.app.views import VIEWS
from tests.hosting import eventually
from tests.other_browsers.visitor import END, SECTION

# Bokeh's canvases lie in shadow roots.
_CANVASES = """const canvases = (node) => [...node.querySelectorAll("*")].flatMap((each) =>
  each.localName === "canvas" ? [each] : each.shadowRoot ? canvases(each.shadowRoot) : []);"""
_COLOUR_COUNTS = f"""{_CANVASES}
const pixels = (canvas) => {{
  const pen = new OffscreenCanvas(200, 200).getContext("2d");
  pen.drawImage(canvas, 0, 0, 200, 200);
  return [...new Uint32Array(pen.getImageData(0, 0, 200, 200).data.buffer)];
}};
return all("{SECTION} .plot").map((plot) => [
  plot.dataset.plot,
  new Set(canvases(plot).filter((each) => each.width && each.height).flatMap(pixels)).size,
]);"""
_FIGURES = f"""{_CANVASES}
return all("{SECTION} figure").flatMap((figure) =>
  [figure.textContent, ...canvases(figure).map((canvas) => canvas.toDataURL())]);"""
# A real download would open a dialog in WebKitGTK.
_CATCH_DOWNLOAD = """const create = URL.createObjectURL;
URL.createObjectURL = (blob) => {
  const reader = new FileReader();
  reader.onload = () => window.saved = reader.result;
  reader.readAsDataURL(blob);
  return create(blob);
};
HTMLAnchorElement.prototype.click = function () { window.savedAs = this.download; };"""


def test_errors_are_noticed_and_the_served_policy_holds(visitor, server):
    visitor.open(server)
    faulty = "console.error(1); Promise.reject(2); new Image().src = 'elsewhere.png'; throw 3"
    visitor.run("document.body.appendChild(document.createElement('script')).text = arguments[0]", faulty)
    eventually(lambda: visitor.run("return faults.length"), 4)
    with pytest.raises(AssertionError, match="img-src blocked"):
        visitor.settle()
    visitor.run("faults.length = 0")


@pytest.mark.parametrize("view", VIEWS)
def test_each_view_draws_and_answers_a_control(visitor, server, view):
    visitor.open(f"{server}?view={view}&lang=ru")
    eventually(lambda: [plot for plot, count in visitor.run(_COLOUR_COUNTS) if count < 10], [])
    assert visitor.run("return document.documentElement.scrollWidth <= innerWidth")
    before = visitor.run(_FIGURES)
    if button := visitor.find("label:has([type=radio]:not(:checked))"):
        button.click()
    else:
        visitor.find("[type=range]").send_keys(END)
    eventually(lambda: visitor.run(_FIGURES) != before)
    visitor.settle()


def save(visitor, site, kind):
    visitor.open(f"{site}widget.html?lang=en&theme=light&schedule=cosine")
    visitor.run(_CATCH_DOWNLOAD)
    visitor.find("[data-figure=snr] summary").click()
    visitor.find(f"[data-figure=snr] [data-save={kind}]").click()
    eventually(lambda: visitor.run("return window.saved && savedAs"), f"snr-snr.{kind}")
    return base64.b64decode(visitor.run("return saved").partition(",")[2])


def colour_of_cosine(visitor):
    script = (
        "return getComputedStyle(root.appendChild(Object.assign(new Image(), { style: arguments[0] }))).color"
    )
    return [int(part) for part in visitor.run(script, "color: var(--cosine)")[4:-1].split(",")]


def test_a_figure_is_saved_as_svg(visitor, site, tmp_path):
    (tmp_path / "saved.svg").write_bytes(save(visitor, site, "svg"))
    picture = ElementTree.parse(tmp_path / "saved.svg")
    assert {"cosine", "linear"} <= {text.text for text in picture.iterfind(".//{*}text")}
    assert max(path.get("d", "").count("L") for path in picture.iterfind(".//{*}path")) > 50


def test_a_figure_is_saved_as_png(visitor, site, tmp_path):
    (tmp_path / "saved.png").write_bytes(save(visitor, site, "png"))
    pixels = np.asarray(Image.open(tmp_path / "saved.png").convert("RGB"))
    assert pixels.shape[1] >= 2000
    columns_with_the_curve = (pixels == colour_of_cosine(visitor)).all(axis=2).any(axis=0)
    assert columns_with_the_curve.mean() > 0.5
