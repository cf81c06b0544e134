import gzip
import json
import re

import pytest

import schedules
from schedules.app import pieces
from schedules.app.assets import LANGUAGES, catalogue
from schedules.app.palette import PALETTE
from schedules.app.state import State
from schedules.app.views import VIEWS


def flattened(section, prefix=""):
    for key, value in section.items():
        yield from flattened(value, f"{prefix}{key}.") if isinstance(value, dict) else [(prefix + key, value)]


def test_the_catalogues_have_the_same_texts_and_values():
    russian, english = (
        {
            key: set(re.findall(r"{(\w+)", text))
            for key, text in flattened(catalogue(lang))
            if ".unit." not in key
        }
        for lang in LANGUAGES
    )
    assert russian == english


@pytest.mark.parametrize("view", VIEWS)
def test_every_text_that_a_layout_names_exists(view):
    named = re.findall(r'data-(?:text|label)=\\"([\w.-]+)|{{([\w.-]+)}}', pieces.piece(view, State()))
    known = dict(flattened(catalogue("en")[view])) | dict(flattened(catalogue("en")["common"]))
    assert named
    unknown = {"".join(groups) for groups in named} - known.keys()
    assert all(key.startswith("schedule.") for key in unknown)  # those fall back to the schedule's name


def test_light_colours_are_distinct_since_the_dark_theme_swaps_them_by_value():
    assert len({light for light, _ in PALETTE.values()}) == len(PALETTE)


@pytest.mark.parametrize(
    "content",
    [
        b"betas\n0.5\n1\n1",
        b"sigmas\n3\n0",
        b"alphas_cumprod\n1\n1\n0.5\n0.5\n0",
        b"log_snr\n900\n800\n-900",
        b"log_snr\n40\n30",
        b"log_snr\n-30\n-40",
        b'{"_class_name": "LCMScheduler"}',
        b'{"_class_name": "FlowMatchEulerDiscreteScheduler", "shift": 3}',
    ],
)
def test_odd_schedules_give_strict_json_in_every_view(content):
    state = State(steps=100)
    state.load(schedules.read(content, "odd"))
    for view in VIEWS:
        for key in pieces.keys(view, state, every=False):
            assert json.loads(pieces.piece(key, state))


@pytest.mark.parametrize(("view", "limit"), [("snr", 450_000), ("sampling", 700_000), ("all", 1_200_000)])
def test_exported_files_keep_to_their_size(exported, view, limit):
    assert len(gzip.compress(exported(view).read_bytes(), 6)) <= limit
