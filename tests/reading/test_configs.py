"""The expected values in diffusers_cases.json are those of diffusers 0.44.0 on torch 2.13.0."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pytest

from schedules import InputError, Source, read
from schedules.reading.config import CLASSES
from schedules.report import report

CASES = json.loads((Path(__file__).parent / "diffusers_cases.json").read_text())


def source_of(name: str, **settings: object) -> Source:
    return read(json.dumps({"_class_name": f"{name}Scheduler", **settings}).encode(), "config.json")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["config"]["_class_name"])
def test_matches_diffusers(case: dict[str, Any]) -> None:
    source = read(json.dumps(case["config"]).encode(), "config.json", **case["options"])
    result = report(source, case["steps"]).as_json()
    # None becomes NaN on both sides. The relative part is for UniPC's σ = 1 − 1e-6, coarse in float32.
    ours, theirs = np.array([result["sampling"]["log_snr"], case["log_snr"]], dtype=float)
    np.testing.assert_allclose(ours, theirs, atol=1e-3, rtol=1e-3)
    assert result["sampling"]["timesteps"] == pytest.approx(case["timesteps"], abs=0.01)
    table = result["training"] and result["training"]["log_snr"]
    assert (table and table[len(table) // 2]) == pytest.approx(case["middle_of_training"], abs=1e-3)
    curve = source.schedule.log_snr(np.linspace(0, 1, 3001))
    assert (curve[1:] <= curve[:-1]).all()


def test_every_class_has_a_case() -> None:
    assert {case["config"]["_class_name"] for case in CASES} == set(CLASSES)


def test_the_floor_is_for_sampling_only() -> None:
    result = report(source_of("EulerDiscrete", rescale_betas_zero_snr=True), 2).as_json()
    assert result["training"]["log_snr"][-1] is None
    assert result["sampling"]["log_snr"][0] == pytest.approx(-24 * np.log(2))


def test_a_printed_scheduler_is_a_config() -> None:
    assert read(b'DDIMScheduler {\n  "_class_name": "DDIMScheduler"\n}\n', "").kind == "DDIMScheduler"


@pytest.mark.parametrize(
    ("name", "settings", "cause"),
    [
        ("HeunDiscrete", {}, "HeunDiscreteScheduler"),
        ("DDPM", {"beta_schedule": "laplace"}, "laplace"),
        ("DDIM", {"beta_schedule": "sigmoid"}, "sigmoid"),
        ("DDIM", {"timestep_spacing": "middle"}, "timestep_spacing"),
        ("DDIM", {"Beta_End": 0.01}, "Spell it beta_end"),
        ("DDIM", {"beta_end": "0.01"}, "beta_end"),
        ("DDIM", {"beta_end": 1.5}, "beta_end"),
        ("DDIM", {"rescale_betas_zero_snr": "false"}, "rescale_betas_zero_snr"),
        ("DDIM", {"num_train_timesteps": 10**12}, "100000"),
        ("DDIM", {"num_train_timesteps": True}, "num_train_timesteps"),
        ("DDIM", {"trained_betas": [0.1, 0.2]}, "trained_betas"),
        ("DDIM", {"_class_name": "StableDiffusionPipeline"}, "model_index.json"),
        ("DDIM", {"_class_name": None}, "no _class_name"),
        ("EulerDiscrete", {"interpolation_type": "log_linear"}, "log_linear"),
        ("EulerDiscrete", {"use_karras_sigmas": True, "use_beta_sigmas": True}, "use_beta_sigmas"),
        ("EulerDiscrete", {"use_karras_sigmas": True, "sigma_min": 9, "sigma_max": 1}, "sigma_min"),
        ("DEISMultistep", {"use_flow_sigmas": True, "use_karras_sigmas": True}, "use_flow_sigmas"),
        ("DPMSolverMultistep", {"lambda_min_clipped": 50}, "lambda_min_clipped"),
        ("FlowMatchEulerDiscrete", {"invert_sigmas": True}, "invert_sigmas"),
        ("FlowMatchEulerDiscrete", {"use_dynamic_shifting": True, "max_shift": 1e4}, "max_shift"),
        ("EDMEuler", {"rho": 1e-9}, "rho"),
    ],
)
def test_refuses_by_name(name: str, settings: dict[str, Any], cause: str) -> None:
    with pytest.raises(InputError, match=cause):
        source_of(name, **settings)


@pytest.mark.parametrize(
    ("name", "steps", "span"),
    [("LCM", 51, "1 to 50"), ("PNDM", 3, "4 to 1000"), ("DDIM", 1001, "1 to 1000"), ("EDMEuler", 0, "1 to")],
)
def test_refuses_a_step_count_that_the_class_cannot_do(name: str, steps: int, span: str) -> None:
    with pytest.raises(InputError, match=span):
        report(source_of(name), steps)


@pytest.mark.parametrize(
    ("name", "settings", "steps", "expected"),
    [
        ("DDIM", {}, 20, "terminal-snr starts-early"),
        ("DDIM", {"timestep_spacing": "trailing", "rescale_betas_zero_snr": True}, 20, ""),
        ("DDIM", {"timestep_spacing": "trailing"}, 61, "terminal-snr negative-timestep"),
        ("DDIM", {"steps_offset": 1}, 1000, "terminal-snr past-the-table"),
        ("PNDM", {"timestep_spacing": "linspace"}, 20, "terminal-snr repeated-steps"),
        ("EulerDiscrete", {"rescale_betas_zero_snr": True}, 20, ""),
        ("DPMSolverMultistep", {"use_exponential_sigmas": True}, 5, "terminal-snr"),
        ("DPMSolverMultistep", {"use_karras_sigmas": True}, 250, "terminal-snr repeated-steps"),
        ("FlowMatchEulerDiscrete", {}, 20, "no-training-table scheduler-grid"),
    ],
)
def test_findings(name: str, settings: dict[str, Any], steps: int, expected: str) -> None:
    findings = report(source_of(name, **settings), steps).findings
    assert [finding.id for finding in findings] == expected.split()


def test_a_short_table_takes_fewer_steps_by_default() -> None:
    assert source_of("DDIM").default_steps == 20
    assert source_of("DDIM", num_train_timesteps=8).default_steps == 8
