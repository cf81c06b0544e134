import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

PIXELS = """(canvas) => [...canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data]
              .filter((_, i) => i % 4 < 3)"""


def test_budget_has_the_lessons_table_and_the_clip(visit):
    widget = visit("view=budget")
    for name, shares in {"linear": (74, 52, 33), "cosine": (50, 20, 6), "quadratic": (29, 5, 1)}.items():
        for level, share in zip(("1", "0.1", "0.01"), shares, strict=True):
            expect(widget(f'[data-share="{name}:{level}"]')).to_have_text(f"{share}%")
    expect(widget("[data-note=note]")).to_contain_text("0.15%")  # 0.01 nat of 6.7
    widget.shows(beta="0.999", last="2.43e-9", gain="20300")
    widget.page.get_by_role("switch").uncheck()
    widget.shows(beta="1", last="3.75e-33", gain="1.63e16")


def test_budget_does_not_present_a_samplers_path_as_training(visit_file):
    expect(visit_file("view=budget&schedule=edm&lang=en")("[data-note=note]")).to_contain_text(
        "sampler's path"
    )


def test_sampling(visit):
    widget = visit("view=sampling&steps=5&lang=en")
    widget.shows(calls="5")
    assert float(widget.readout("error").inner_text()) == pytest.approx(0.37, rel=0.15)
    nodes = widget.layer("nodes", "nodes")
    assert nodes["x"] == [1, 0.8, 0.6, 0.4, 0.2]
    assert nodes["y"] == pytest.approx([4.04e-5, 1.53e-3, 0.0265, 0.242, 1.92], rel=0.05)
    expect(widget("[data-note=kernel]")).to_contain_text("splits into")
    widget("[data-field=grid]").select_option("karras")
    assert widget.layer("nodes", "nodes")["x"] != nodes["x"]
    widget("[type=range]").press("End")
    widget.shows(calls="1000", error="0")
    expect(widget("[data-note=kernel]")).to_contain_text("single bump")


def test_the_schedule_and_the_dataset_carry_across_tabs(visit):
    widget = visit()
    widget.choose("sigmoid")
    widget("[data-field=dataset]").select_option("spiral")
    widget.page.get_by_role("tab").first.press("ArrowRight")
    expect(widget('[data-share="sigmoid:1"]')).to_have_text("50%")
    expect(widget("[data-field=dataset]")).to_have_value("spiral")


def test_the_shift_makes_both_small_pictures_equally_noisy(visit_file):
    widget = visit_file("view=resolution&t=0")
    expect(widget("[data-picture=large]")).to_have_attribute("width", "1024")

    def likeness(name):
        widget.frame()
        return np.corrcoef(widget(f"[data-picture={name}]").evaluate(PIXELS), clean)[0, 1]

    clean = widget("[data-picture=small]").evaluate(PIXELS)
    widget.slide("t", 0.5)
    widget.shows(shift="5.55", small="0.085", averaged="21.8", crossing="0.259")
    # The correlation of x_t with x₀ is √ᾱ.
    assert likeness("small") == pytest.approx(0.28, abs=0.03)
    assert likeness("averaged") == pytest.approx((21.775 / 22.775) ** 0.5, abs=0.01)
    widget.page.get_by_role("switch").check()
    widget.shows(averaged="0.085", crossing="0.015")
    assert likeness("averaged") == pytest.approx(0.28, abs=0.03)


def test_a_visitors_picture_stays_in_the_browser(visit_server):
    widget = visit_server("view=resolution&t=0&lang=en")
    expect(widget("[data-picture=large]")).to_have_attribute("width", "1024")
    widget.page.evaluate(
        """() => { const { send } = WebSocket.prototype; window.longest = 0;
             WebSocket.prototype.send = function (data) { longest = Math.max(longest, data.length); send.call(this, data); }; }"""  # noqa: E501
    )
    picture = io.BytesIO()
    Image.new("RGB", (300, 200), (10, 200, 30)).save(picture, "BMP")
    widget("[type=file]").set_input_files({"name": "<i>.png", "mimeType": "image/png", "buffer": b"no"})
    expect(widget(".problem")).to_contain_text("“<i>.png” could not be opened")
    widget("[type=file]").set_input_files(
        {"name": "a.bmp", "mimeType": "image/bmp", "buffer": picture.getvalue()}
    )
    expect(widget(".problem")).to_be_empty()
    widget.frame()
    assert widget("[data-picture=averaged]").evaluate(PIXELS)[:3] == pytest.approx([10, 200, 30], abs=1)
    assert widget.page.evaluate("longest") < 2000


def test_the_descent_lowers_the_variance_and_keeps_the_loss(visit):
    widget = visit("view=learned&lang=en")
    loss = widget.readout("loss").inner_text()
    assert float(widget.readout("variance").inner_text()) == pytest.approx(2800, rel=0.03)
    widget("[type=range]").press("End")
    expect(widget("[data-note]")).to_contain_text("reached the optimum")
    assert float(widget.readout("variance").inner_text()) == pytest.approx(67, rel=0.03)
    widget.shows(loss=loss)
    widget.choose("stable-diffusion")
    expect(widget("[data-note]")).to_contain_text("from −5.4 to 7.1, not all of −10 to 9.2")


@pytest.mark.parametrize(
    ("query", "says"),
    [
        ("t=0.24", "the detail is under the noise"),
        ("t=1&schedule=cosine", "4.1·10⁸"),
        ("view=resolution&t=0", "no noise yet"),
        ("view=resolution&t=1&schedule=quadratic", "No signal is left"),
        # λ = −10, −7.9 and −5.7 lie under Stable Diffusion's −5.4.
        ("view=sampling&schedule=stable-diffusion&grid=log-snr&steps=10", "never trained: 3."),
    ],
)
def test_the_note_is_true_at_the_extremes(visit_file, query, says):
    expect(visit_file(f"{query}&lang=en")("[data-note=note]")).to_contain_text(says)
