import os
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from schedules import load
from schedules.app.commands.cli import main
from tests.browser.widget import Widget

BETAS = "betas\n" + "\n".join(str(0.001 + 0.002 * step) for step in range(100))


@pytest.fixture
def export(tmp_path, monkeypatch):
    """Runs the command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def export(*arguments):
        monkeypatch.setattr(sys, "argv", ["noise-schedules", "export", *arguments])
        main()
        return Path(arguments[0]).resolve()

    return export


def assert_shows(page, schedule, t):
    readout = page.locator("[data-readout=signal]")
    expect(readout).not_to_be_empty()
    assert float(readout.inner_text()) == pytest.approx(load(schedule).schedule.signal(t), abs=1e-3)


def test_another_process_writes_the_same_bytes(export, exported):
    content = export("again.html").read_bytes()
    assert content == exported("snr").read_bytes()


def test_a_write_that_fails_halfway_leaves_the_old_file_whole(export, tmp_path, monkeypatch, capsys):
    def fill_the_disk(path, content):
        path.write_text("half")
        raise OSError(28, "No space left on device")

    Path("old.html").write_text("old")
    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    with pytest.raises(SystemExit, match="2"):
        export("old.html")
    assert "No space left" in capsys.readouterr().err
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"old.html": "old"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["notes.txt"], ".html"),
        (["missing/out.html"], "cannot write"),
        (["out.html", "--view", "nope"], "budget"),
        (["out.html", "--t", "1.5"], "from 0 to 1"),
        (["out.html", "--t", "nan"], "from 0 to 1"),
        (["out.html", "--steps", "0"], "--steps"),
        (["out.html", "--side", "100"], "--side"),
        (["out.html", "--lang", "de"], "--lang"),
        (["out.html", "--part", "kernel"], "--part"),
        (["out.html", "--schedule", "cosin"], "cosine"),
        (["out.html", "--schedule", "flow:shift=-1"], "shift"),
        (["out.html", "--schedule", ""], "scheduler"),
    ],
)
def test_a_refusal_is_one_line_and_writes_nothing(export, tmp_path, capsys, arguments, cause):
    with pytest.raises(SystemExit, match="2"):
        export(*arguments)
    printed = capsys.readouterr()
    [line] = printed.err.splitlines()
    assert cause in line
    assert not printed.out
    assert not list(tmp_path.iterdir())


def test_a_tuned_name_and_the_other_options_set_the_opening_state(export, page):
    out = export("out.html", "--schedule", "flow:shift=5", "--t", "0.25", "--lang", "en", "--theme", "dark")
    page.goto(out.as_uri())
    assert_shows(page, "flow:shift=5", 0.25)
    expect(page.locator("html")).to_have_attribute("lang", "en")
    expect(page.locator(".ns")).to_have_css("color-scheme", "dark")
    expect(page.locator("html")).to_have_css("background-color", "rgb(22, 24, 29)")
    expect(page.locator("html")).to_have_css("scrollbar-color", "rgb(67, 74, 87) rgb(22, 24, 29)")


@pytest.mark.parametrize("argument", ["./cosine", "cosine.txt", "cosine"])
def test_a_file_named_like_a_schedule_is_read_only_when_given_as_a_path(export, page, argument):
    Path(argument).write_text(BETAS)
    page.goto(export("out.html", "--schedule", argument, "--lang", "en").as_uri())
    assert_shows(page, argument, 0.5)
    assert page.locator("[type=radio][value=cosine]").is_checked() == (argument == "cosine")


def test_a_hostile_file_name_stays_text(export, page):
    name = "<!--<script><img src=x onerror=alert(1)>$data{{title}}&amp;.txt"
    Path(name).write_text(BETAS)
    page.goto(export("out.html", "--view", "inspect", "--schedule", name).as_uri())
    expect(page.locator("select[data-field=schedule]").first).to_contain_text(name)
    expect(page.locator("img")).to_have_count(0)


def test_what_is_printed_survives_a_windows_pipe_and_markdown(tmp_path):
    command = [Path(sys.executable).with_name("noise-schedules"), "export", tmp_path / 'урок "1".html']
    printed = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"}).decode(
        "ascii"
    )
    assert 'src="%D1%83%D1%80%D0%BE%D0%BA%20%221%22.html" title="&#1056;' in printed
    assert all(printed.splitlines()), "a blank line would end Markdown's HTML block"


def test_the_exported_schedule_stays_in_the_menu_and_its_link_reopens_it(export, page):
    widget = Widget(page, export("out.html", "--schedule", "flow:shift=4").as_uri())
    widget.choose("cosine")
    widget.shows(crossing="0.496")
    widget.choose("flow:shift=4")
    widget.shows(crossing="0.2")
    Widget(page, f"{page.url.partition('?')[0]}?schedule=FLOW:shift=4").shows(crossing="0.2")


def test_a_bundle_replaces_its_own_files_and_no_others(export, capsys):
    out = export("site", "--bundle", "--view", "budget")
    assert '<script src="site/noise-schedules.js"' in capsys.readouterr().out
    (out / "notes.txt").write_text("mine")
    export("site", "--bundle", "--view", "snr")
    assert (out / "notes.txt").read_text() == "mine"
    (out / "index.html").write_text("my own page")
    with pytest.raises(SystemExit, match="2"):
        export("site", "--bundle", "--view", "snr")
    assert (out / "index.html").read_text() == "my own page"
