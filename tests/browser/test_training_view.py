from playwright.sync_api import expect

from tests.browser.widget import PHONE, Widget


def test_it_opens_on_the_end_of_training_and_tells_the_lessons_story(visit_server):
    widget = visit_server("view=training&lang=en")
    assert widget.number("stray") > widget.number("rival_stray") > widget.number("ideal_stray") > 0
    note = widget(".note")
    expect(note).to_contain_text("In the end cosine gives fewer strays.")
    expect(note).to_contain_text(
        "dominates, cosine spends 50% of its steps against 26%, and its network errs less"
    )
    expect(note).to_contain_text("noise linear spends 33% of its steps against 6%, and its network errs less")
    assert float(widget.readout("stray").inner_text()) == widget.number("stray")
    expect(widget(".path")).to_be_empty()
    linear, cosine = widget.layer("error", "curves")["y"]
    assert linear[0] < cosine[0]
    assert linear[-1] > cosine[-1]

    widget.slide("progress", 0)
    expect(note).to_contain_text("Before training the networks are the same.")
    assert widget.number("stray") == widget.number("rival_stray") > 80
    widget("[data-play]").click()
    expect(note).to_contain_text("So far")


def test_the_stray_samples_drawn_are_those_counted(visit_server):
    widget = visit_server("view=training&lang=en&theme=light&dataset=spiral&progress=400")
    widget("[data-figure=other] summary").click()
    with widget.page.expect_download() as download:
        widget("[data-figure=other] [data-save=svg]").click()
    picture = download.value.path().read_text("utf-8")
    assert picture.count('fill="#1c2026" r=') == round(10 * widget.number("rival_stray"))


def test_a_schedule_is_never_set_against_itself(visit_server):
    widget = visit_server("view=training&lang=en")
    linear, cosine = widget.number("stray"), widget.number("rival_stray")
    widget.choose("cosine")
    expect(widget("[data-field=rival]")).to_have_value("linear")
    expect(widget("[data-field=rival] [value=cosine]")).to_be_disabled()
    assert (widget.number("stray"), widget.number("rival_stray")) == (cosine, linear)
    expect(widget(".note")).to_contain_text("cosine gives fewer strays")


def test_alike_schedules_are_not_ranked(visit_server):
    widget = visit_server("view=training&lang=en&schedule=cosine:offset=0.009")
    expect(widget(".note")).to_contain_text("dominates, the shares of steps are comparable (50% and 50%)")


def test_a_samplers_path_is_called_so_even_without_notes(visit_server):
    widget = visit_server("view=training&lang=en&schedule=edm&notes=false")
    expect(widget(".path")).to_contain_text("EDM (Karras) is only a sampler's path")
    expect(widget(".path")).to_be_visible()


def test_it_says_that_it_is_training_until_the_network_comes(visit_server):
    widget, held = visit_server("view=training&lang=en"), []
    widget.page.route("**/pieces*", lambda route: held.append(route))
    widget.choose("sigmoid")
    box = widget.root.locator(".waiting")
    expect(box).to_have_text("Training the network…")
    expect(box.get_by_role("progressbar")).to_be_visible()
    held.pop().continue_()
    expect(box).to_be_hidden()
    expect(widget("[data-figure=chosen] [data-caption]")).to_contain_text("sigmoid")


def test_a_file_says_which_schedules_it_was_trained_for(page, exported):
    widget = Widget(
        page, f"{exported('all').as_uri()}?view=training&lang=en&schedule=quadratic&dataset=spiral"
    )
    assert widget.number("stray") < 5
    widget.choose("sigmoid")
    expect(widget.root.locator(".waiting")).to_contain_text("cannot be trained without a server")
    widget.choose("linear")
    expect(widget.root.locator(".waiting")).to_be_hidden()


def test_on_a_phone_the_bands_that_the_note_speaks_of_are_named(visit_server):
    widget = visit_server("view=training&lang=ru", **PHONE)
    assert {"сигнал преобладает", "почти чистый шум"} <= set(widget.labels("error"))
