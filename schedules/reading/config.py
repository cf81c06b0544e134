"""The scheduler classes of diffusers as a table, and a `scheduler_config.json` as one of them sees it."""

import json
import math
from typing import Any, NamedTuple

from ..messages import InputError
from ..source import MAX_STEPS

CONVERSIONS = ("use_karras_sigmas", "use_exponential_sigmas", "use_beta_sigmas")

# Groups of keys with their defaults. A class sees its own keys only: real files carry other classes' too.
_DDPM: dict[str, Any] = {
    "beta_schedule": "linear",
    "beta_start": 1e-4,
    "beta_end": 0.02,
    "trained_betas": None,
}
_LDM = _DDPM | {"beta_schedule": "scaled_linear", "beta_start": 0.00085, "beta_end": 0.012}
_LEADING: dict[str, Any] = {"timestep_spacing": "leading", "steps_offset": 0}
_LINSPACE = _LEADING | {"timestep_spacing": "linspace"}
_ZERO_SNR = {"rescale_betas_zero_snr": False}
_CONVERTS: dict[str, Any] = dict.fromkeys(CONVERSIONS, False) | {"sigma_min": None, "sigma_max": None}
_DYNAMIC: dict[str, Any] = {
    "use_dynamic_shifting": False,
    "time_shift_type": "exponential",
    "base_image_seq_len": 256,
    "max_image_seq_len": 4096,
    "base_shift": 0.5,
    "max_shift": 1.15,
}
_EULER = {"timestep_type": "discrete", "prediction_type": "epsilon", "interpolation_type": "linear"}
_SOLVER = _DDPM | _LINSPACE | _CONVERTS | _DYNAMIC | {"use_flow_sigmas": False, "flow_shift": 1}
_DPM = {"use_lu_lambdas": False, "lambda_min_clipped": -math.inf}
_FLOW = {"shift": 1, "shift_terminal": None, "invert_sigmas": False}
_COGVIDEO = _LDM | _LEADING | _ZERO_SNR | {"snr_shift_scale": 3}
_EDM = {"sigma_min": 0.002, "sigma_max": 80, "rho": 7, "sigma_schedule": "karras"}


class Class(NamedTuple):
    grid: str
    defaults: dict[str, Any]


CLASSES = {
    "DDPMScheduler": Class("ddim", _DDPM | _LEADING | _ZERO_SNR),
    "DDIMScheduler": Class("ddim", _DDPM | _LEADING | _ZERO_SNR),
    "PNDMScheduler": Class("pndm", _DDPM | _LEADING | {"skip_prk_steps": False}),
    "LCMScheduler": Class("lcm", _LDM | _ZERO_SNR | {"original_inference_steps": 50}),
    "CogVideoXDDIMScheduler": Class("ddim", _COGVIDEO),
    "CogVideoXDPMScheduler": Class("ddim", _COGVIDEO),
    "EulerDiscreteScheduler": Class("euler", _DDPM | _LINSPACE | _ZERO_SNR | _CONVERTS | _EULER),
    "EulerAncestralDiscreteScheduler": Class("euler", _DDPM | _LINSPACE | _ZERO_SNR),
    "DPMSolverMultistepScheduler": Class("solver", _SOLVER | _ZERO_SNR | _DPM),
    "DEISMultistepScheduler": Class("solver", _SOLVER),
    "UniPCMultistepScheduler": Class("solver", _SOLVER | _ZERO_SNR | {"shift_terminal": None}),
    "FlowMatchEulerDiscreteScheduler": Class("flow", _CONVERTS | _DYNAMIC | _FLOW),
    "EDMEulerScheduler": Class("edm", _EDM),
    "EDMDPMSolverMultistepScheduler": Class("edm", _EDM),
}


class Config:
    """A value is checked when it is used, so one that has no effect cannot get a file refused."""

    def __init__(self, document: dict[str, Any], tokens: int, flow_grid: str) -> None:
        self.name = _class_name(document)
        self._options = {"tokens": tokens, "flow_grid": flow_grid}
        self.options_used: dict[str, object] = {}
        self.grid, defaults = CLASSES[self.name]
        self._defaults = defaults | {"num_train_timesteps": 1000}
        unset = document.get("_use_default_values") or []
        if not isinstance(unset, list):
            raise InputError("bad-list", key="_use_default_values", value=_shown(unset))
        for key in document:
            if key not in self._defaults and key.strip().lower() in self._defaults:
                raise InputError("key-case", key=key, right=key.strip().lower())
        self._values = {
            key: default if key in unset else document.get(key, default)
            for key, default in self._defaults.items()
        }
        self.length = self.integer("num_train_timesteps", 1, MAX_STEPS)

    def get(self, key: str) -> Any:
        """None if the key is unset or the class has no such key."""
        return self._values.get(key)

    def option(self, name: str) -> Any:
        """What the pipeline, and not the config, decides. The report says which of these mattered."""
        return self.options_used.setdefault(name, self._options[name])

    def switch(self, key: str) -> bool:
        if self.get(key) not in (None, False, True):
            raise InputError("bad-choice", key=key, value=_shown(self.get(key)), allowed="true, false")
        return bool(self.get(key))

    def choice(self, key: str, *allowed: str) -> str:
        if (value := self.get(key)) not in allowed:
            raise InputError("bad-choice", key=key, value=_shown(value), allowed=", ".join(allowed))
        return str(value)

    def number(self, key: str, above: float = 0, below: float = math.inf) -> float:
        if type(value := self.get(key)) not in (int, float) or not above < value < below:
            span = f"({above:g}, {below:g})".replace("inf", "∞")
            raise InputError("bad-number", key=key, value=_shown(value), span=span)
        return float(value)

    def integer(self, key: str, low: int, high: int) -> int:
        if type(value := self.get(key)) not in (int, float) or not low <= value <= high or value % 1:
            raise InputError("bad-integer", key=key, value=_shown(value), low=low, high=high)
        return int(value)

    def impossible(self) -> InputError:
        """For values that are each fine alone. The cause is among those that are not the defaults."""
        changed = [key for key, default in self._defaults.items() if self.get(key) != default]
        return InputError("impossible", name=self.name, keys=", ".join(changed) or "—")


def _class_name(document: dict[str, Any]) -> str:
    name = document.get("_class_name")
    if not isinstance(name, str):
        raise InputError("no-class")
    if name in CLASSES:
        return name
    if "Pipeline" in name or "scheduler" in document:
        raise InputError("model-index", name=name)
    allowed = ", ".join(known.removesuffix("Scheduler") for known in CLASSES)
    raise InputError("unknown-class", name=name, allowed=allowed)


def _shown(value: object) -> str:
    return json.dumps(value, ensure_ascii=False).removesuffix(".0")[:60]
