import json
import subprocess
import sys
import tomllib
from pathlib import Path
from string import Formatter

import numpy as np
import pytest

import schedules
from schedules import NAMED, inspect, read
from schedules.report import report


def command(*arguments: str, stdin: str = "") -> subprocess.CompletedProcess[str]:
    """The command's real entry point, which must not load the browser's libraries."""
    script = "import sys; sys.modules.update(panel=None, bokeh=None); import schedules.app.cli as c; c.main()"
    line = [sys.executable, "-c", script, "inspect", *arguments]
    return subprocess.run(line, input=stdin, capture_output=True, encoding="utf-8", check=False)


def test_the_command_prints_the_same_json_as_python(tmp_path: Path) -> None:
    path = tmp_path / "config.json"
    path.write_text('{"_class_name": "FlowMatchEulerDiscreteScheduler", "use_dynamic_shifting": true}')
    run = command(str(path), "--json", "--steps", "3", "--tokens", "1024", "--flow-grid", "even")
    assert json.loads(run.stdout) == inspect(path, steps=3, tokens=1024, flow_grid="even").as_json()


def test_the_command_reads_stdin() -> None:
    assert "Sampling: 2 network calls" in command("-", "--as", "Sigmas", stdin="[9, 2, 0]").stdout


def test_a_refusal_is_one_line() -> None:
    run = command("cosinus")
    assert (run.returncode, run.stdout, run.stderr.count("\n")) == (2, "", 1)
    assert "cosine" in run.stderr


def test_a_folder_is_refused(tmp_path: Path) -> None:
    with pytest.raises(schedules.InputError, match="is a folder"):
        inspect(tmp_path)


def test_the_readable_report() -> None:
    text = " ".join(str(inspect("linear", steps=4)).split())
    for part in ("at t = 0.259", "last step SNR 4.04e-5", "326 of 1000 (33%)", "2 749 ", "medium brightness"):
        assert part in text


def test_a_tiny_terminal_snr_is_not_called_harmful() -> None:
    assert "unlikely to show" in inspect("cosine").findings[0].text()
    assert inspect("zero-snr").findings == ()


@pytest.mark.parametrize(
    ("name", "timesteps"),
    [
        ("cosine", [999, 499]),
        ("edm", [np.log(80) / 4, np.log(0.002) / 4]),
        ("flow:shift=4", [1000, 800]),
    ],
)
def test_named_schedules_take_their_usual_grids(name: str, timesteps: list[float]) -> None:
    assert inspect(name, steps=2).as_json()["sampling"]["timesteps"] == pytest.approx(timesteps)


def test_a_named_schedule_makes_exactly_the_calls_asked_for() -> None:
    assert len(inspect("ddpm", steps=61).as_json()["sampling"]["timesteps"]) == 61


@pytest.mark.parametrize("name", NAMED)
def test_csv_reads_back(name: str) -> None:
    first = inspect(name)
    sampling = report(read(first.as_csv("sampling").encode(), "grid.csv")).as_json()["sampling"]
    assert sampling == {key: pytest.approx(value) for key, value in first.as_json()["sampling"].items()}
    if first.training is not None:
        table = report(read(first.as_csv("training").encode(), "table.csv")).training
        np.testing.assert_array_equal(table, first.training)


def test_a_grid_without_timesteps_reads_back() -> None:
    text = report(read(b"[1, 0.5]", "list", kind="flow-sigmas")).as_csv("sampling")
    assert text == "call,timestep,sigma,log_snr\n1,,inf,-inf\n2,,1.0,0.0\n"
    assert report(read(text.encode(), "")).as_json()["sampling"] == {"timesteps": None, "log_snr": [None, 0]}


def test_both_languages_have_the_same_messages_and_fields() -> None:
    def fields(lang: str) -> dict[str, set[str]]:
        path = Path(schedules.__file__).parent / "locales" / f"{lang}.toml"
        texts = tomllib.loads(path.read_text("utf-8"))
        return {key: {name for _, name, *_ in Formatter().parse(text) if name} for key, text in texts.items()}

    assert fields("en") == fields("ru")
