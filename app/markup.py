"""The HTML that views are made of: native controls, bound to `State` by `data-field`.

`data-text` and `data-label` name a text of the catalogue, which the page puts in as content or as aria-label.
"""

from collections.abc import Iterable, Sequence

from schedules import LESSON, NAMED

from .assets import LANGUAGES, catalogue
from .state import describe, usual_values


def text(key: str, tag: str = "span", attributes: str = "") -> str:
    return f'<{tag} data-text="{key}" {attributes}></{tag}>'


def box(classes: str, *parts: str) -> str:
    return f'<div class="{classes}">{"".join(parts)}</div>'


def frame(views: Sequence[str]) -> str:
    """The tabs, where there are several views, and an empty panel for each view."""
    tabbed = len(views) > 1
    role = 'role="tabpanel"' if tabbed else ""
    # Each panel holds a form, so that radio buttons of one name in different views are different groups.
    panels = "".join(
        f'<section id="{view}" {role} data-label="tab.{view}" hidden><form></form></section>'
        for view in views
    )
    status = (
        '<p class="notice" role="status"></p>'
        '<div class="waiting" hidden><progress data-label="computing"></progress>'
        f"{text('computing')}</div>"
    )
    return box("ns", text("title", "h1", 'class="unseen"'), _header(views) if tabbed else "", status, panels)


def _header(views: Sequence[str]) -> str:
    tabs = "".join(
        text(f"tab.{view}", "button", f'role="tab" aria-controls="{view}" value="{view}"') for view in views
    )
    languages = "".join(
        f'<option value="{lang}" lang="{lang}">{catalogue(lang)["common"]["language_name"]}</option>'
        for lang in LANGUAGES
    )
    return box(
        "header",
        f'<div role="tablist" data-label="views">{tabs}</div>',
        f'<select data-field="lang" data-label="language">{languages}</select>',
        '<button class="theme" data-label="dark_theme"></button>',
    )


def _options(field: str, values: Iterable[str]) -> str:
    return "".join(text(f"{field}.{value}", "option", f'value="{value}"') for value in values)


def labelled(name: str, control: str) -> str:
    return f'<label class="quiet">{text(f"{name}.label")}{control}</label>'


def select(field: str) -> str:
    return labelled(field, f'<select data-field="{field}">{_options(field, usual_values(field))}</select>')


def schedule_picker() -> str:
    """The lesson's three, and the rest one click away."""
    buttons = "".join(
        f'<label class="pill" style="--tint:var(--{name})">'
        f'<input type="radio" name="schedule" data-field="schedule" value="{name}">'
        f"{text(f'schedule.{name}')}</label>"
        for name in LESSON
    )
    others = _options("schedule", (name for name in NAMED if name not in LESSON))
    prompt = text("schedule.others", "option", 'value="" disabled hidden')
    menu = f'<select class="pill" data-field="schedule" data-label="schedule.all">{prompt}{others}</select>'
    return f'<div class="pills" role="group" data-label="schedule.label">{buttons}{menu}</div>'


def slider(field: str, *, step: float | None = None, play: bool = False, value: str = "") -> str:
    """Over the field's usual values if it has them, else over its range. `value` replaces the shown value."""
    if values := usual_values(field):
        scale = f'min="0" max="{len(values) - 1}" data-indexed'
    else:
        low, high = describe(field)["bounds"]
        scale = f'min="{low}" max="{high}" step="{step or describe(field)["step"]}"'
    button = f'<button type="button" class="play" data-play="{field}" data-label="play"></button>'
    track = f'<input type="range" data-field="{field}" {scale}>'
    shown = value or f'<b data-shows="{field}" aria-hidden="true"></b>'
    return box("slider", button * play, f"<label>{text(f'{field}.label')}{track}</label>", shown)


def switch(field: str) -> str:
    control = f'<input type="checkbox" role="switch" data-field="{field}">'
    return f'<label class="switch">{control}{text(field)}</label>'


def figure(name: str, body: str) -> str:
    return f"<figure>{text(f'{name}.caption', 'figcaption')}{body}</figure>"


def plot(name: str, shape: str = "") -> str:
    return figure(
        name, f'<div class="plot {shape}" data-plot="{name}" role="img" data-label="{name}.alt"></div>'
    )


def readouts(*names: str) -> str:
    cards = (f'<div>{text(f"readout.{name}", "dt")}<dd data-readout="{name}"></dd></div>' for name in names)
    return f'<dl class="readouts">{"".join(cards)}</dl>'


def note(name: str = "note") -> str:
    return f'<p class="note" data-note="{name}"><b aria-live="polite"></b> <span></span></p>'


def question() -> str:
    return text("question", "h2")


def footnote() -> str:
    return text("footnote", "p", 'class="footnote"')


def file_button(key: str, attributes: str = "") -> str:
    return f'<label class="pill"><input type="file" {attributes}>{text(key)}</label>'


def problem() -> str:
    """Where a view says why it cannot use a file."""
    return '<p class="problem" role="alert"></p>'
