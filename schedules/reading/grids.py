"""Where each class of diffusers calls the network, as its `set_timesteps` decides."""

from collections.abc import Callable

import numpy as np

from ..conversions import Array, from_sigma
from ..schedule import STEPS
from ..source import FLOOR, MAX_STEPS, USUAL_STEPS, Grid, Source, sampled_along, trailing, trained_on
from . import sigmas
from .config import Config
from .training import table_of


def from_config(name: str, config: Config) -> Source:
    def grid(steps: int) -> Grid:
        # Absurd values overflow on the way, and are caught by what they give.
        try:
            with np.errstate(all="ignore"):
                calls = _GRIDS[config.grid](config, steps)
        except OverflowError:
            raise config.impossible() from None
        if not (len(calls.log_snr) and (calls.log_snr < np.inf).all() and _has_finite_timesteps(calls)):
            raise config.impossible()
        return calls

    counts = _step_counts(config)
    usual = max(min(USUAL_STEPS, counts[-1]), counts[0])
    if config.grid in ("flow", "edm") or config.switch("use_flow_sigmas"):
        schedule = sampled_along(name, grid(STEPS))
    elif _is_continuous(config):
        schedule = sampled_along(name, grid(config.length))
    else:
        with np.errstate(all="ignore"):
            schedule = trained_on(name, table_of(config))
        usual = min(usual, config.length)
        grid(usual)  # an unsupported option is refused now, and not at the first report
    return Source(name, config.name, schedule, grid, counts, usual, options=config.options_used)


def _has_finite_timesteps(grid: Grid) -> bool:
    return grid.timesteps is None or bool(np.isfinite(grid.timesteps).all())


def _step_counts(config: Config) -> range:
    if config.grid == "lcm":
        return range(1, config.integer("original_inference_steps", 1, config.length) + 1)
    if config.grid == "pndm" and not config.switch("skip_prk_steps"):
        return range(4, config.integer("num_train_timesteps", 4, MAX_STEPS) + 1)
    return range(1, (config.length if config.grid in ("ddim", "pndm") else MAX_STEPS) + 1)


def _is_continuous(config: Config) -> bool:
    """As in Stable Video Diffusion: the network is told σ, and was not trained on the table."""
    return (
        config.name == "EulerDiscreteScheduler"
        and config.choice("timestep_type", "discrete", "continuous") == "continuous"
        and config.get("prediction_type") == "v_prediction"
    )


def _spaced(config: Config, steps: int, length: int) -> tuple[Array, tuple[str, ...]]:
    """Timesteps below `length`, noisiest first, and the notes on them."""
    spacing = config.choice("timestep_spacing", "linspace", "leading", "trailing")
    if spacing == "trailing":
        timesteps = trailing(length, config.length / steps)
        return timesteps[timesteps >= 0], ("negative-timestep",) if (timesteps < 0).any() else ()
    nodes = steps + (config.grid == "solver")  # solvers place one more node, and never call the lowest
    if spacing == "leading":
        rising = np.arange(float(nodes)) * (length // nodes) + config.integer(
            "steps_offset", 0, config.length
        )
    else:
        rising = np.linspace(0, length - 1, nodes)
    return (rising if config.grid == "euler" else np.round(rising))[::-1][:steps], ()


def _on_table(config: Config, timesteps: Array, notes: tuple[str, ...] = ()) -> Grid:
    return Grid(timesteps, table_of(config).take(timesteps.astype(int), mode="clip"), notes)


def _ddim(config: Config, steps: int) -> Grid:
    return _on_table(config, *_spaced(config, steps, config.length))


def _pndm(config: Config, steps: int) -> Grid:
    nodes, notes = _spaced(config, steps, config.length)
    if config.switch("skip_prk_steps"):
        return _on_table(config, np.append(nodes[:2], nodes[1:]), notes)
    middles = nodes[1:4] + config.length // steps // 2
    runge_kutta = np.column_stack([nodes[:3], middles, middles, nodes[1:4]])
    return _on_table(config, np.append(runge_kutta, nodes[3:]), notes)


def _lcm(config: Config, steps: int) -> Grid:
    distilled = _step_counts(config)[-1]
    skipped = np.floor(np.linspace(0, distilled, steps, endpoint=False))
    return _on_table(config, (distilled - skipped) * (config.length // distilled) - 1)


def _table_sigmas(config: Config) -> Array:
    table = table_of(config)
    if config.switch("rescale_betas_zero_snr"):
        table[-1] = FLOOR
    return np.exp(-table / 2)


def _timesteps_of(levels: Array, table: Array) -> Array:
    # The floor can leave the last σ under those before it, and interpolation needs them in order.
    return np.interp(np.log(levels), np.log(np.maximum.accumulate(table)), np.arange(len(table)))


def _euler(config: Config, steps: int) -> Grid:
    if config.name == "EulerDiscreteScheduler":
        config.choice("interpolation_type", "linear")
    table = _table_sigmas(config)
    timesteps, notes = _spaced(config, steps, config.length)
    levels = np.interp(timesteps, np.arange(config.length), table)
    if conversion := sigmas.conversion_of(config):
        # A trailing timestep of −1 is no call here, but it still sets the lower end.
        levels = sigmas.converted(config, conversion, np.append(levels, table[:1] if notes else []), steps)
        timesteps, notes = _timesteps_of(levels, table), ()
    return Grid(np.log(levels) / 4 if _is_continuous(config) else timesteps, from_sigma(levels), notes)


def _solver(config: Config, steps: int) -> Grid:
    table, is_dpm = _table_sigmas(config), config.name == "DPMSolverMultistepScheduler"
    if config.switch("use_flow_sigmas"):
        return sigmas.solver_flow(config, steps, table)
    if conversion := sigmas.conversion_of(config):
        levels = sigmas.converted(config, conversion, table[::-1], steps)
        exact = _timesteps_of(levels, table)
        truncates = conversion in ("use_exponential_sigmas", "use_beta_sigmas") or (
            is_dpm and config.get("beta_schedule") == "squaredcos_cap_v2"
        )
        # In diffusers' float32 the top σ usually falls a hair short of the last timestep.
        truncated = np.minimum(np.floor(exact), max(config.length - 2, 0))
        return Grid(truncated if truncates else np.round(exact), from_sigma(levels))
    length = config.length
    if is_dpm and config.get("lambda_min_clipped") != -np.inf:
        length -= int(
            (-np.log(table) < config.number("lambda_min_clipped", -np.inf, -np.log(table[0]))).sum()
        )
    timesteps, notes = _spaced(config, steps, length)
    return Grid(timesteps, from_sigma(np.interp(timesteps, np.arange(config.length), table)), notes)


_GRIDS: dict[str, Callable[[Config, int], Grid]] = {
    "ddim": _ddim,
    "pndm": _pndm,
    "lcm": _lcm,
    "euler": _euler,
    "solver": _solver,
    "flow": sigmas.flow_match,
    "edm": sigmas.edm,
}
