"""Everything that a visitor can choose. Controls, link parameters and `export` options derive from it."""

from typing import Any

import param

from schedules import NAMED, Schedule
from schedules.datasets import DATASETS
from schedules.experiments.learning import ITERATIONS
from schedules.experiments.resolution import BASE_SIDE
from schedules.experiments.sampling import GRIDS, STEP_COUNTS
from schedules.named import get
from schedules.source import USUAL_STEPS, Source, from_named

from .assets import LANGUAGES
from .palette import THEMES
from .views import VIEWS

FILE = "file"
"""The value of `State.schedule` that stands for the loaded file."""

SIDES = tuple(BASE_SIDE << doublings for doublings in range(5))


class _ScheduleName(param.String[str]):
    def __set__(self, state: Any, name: Any) -> None:
        if isinstance(name, str) and not (name == FILE and state.file):
            get(name)
        super().__set__(state, name)


class State(param.Parameterized):
    view = param.Selector[str](objects=list(VIEWS), doc="the view on screen")
    schedule = _ScheduleName(default="linear", doc="a name such as cosine or flow:shift=5")
    t = param.Number(default=0.5, bounds=(0, 1), step=0.001, doc="the time, from 0 (data) to 1 (noise)")
    dataset = param.Selector[str](objects=list(DATASETS), doc="the data")
    steps = param.Integer(default=USUAL_STEPS, bounds=(1, STEP_COUNTS[-1]), doc="sampling steps")
    grid = param.Selector[str](objects=list(GRIDS), doc="where the sampler puts its steps")
    side = param.Selector[int](
        default=SIDES[-1], objects=list(SIDES), doc="the large picture's side in pixels"
    )
    shifted = param.Boolean(default=False, doc="shift the large picture's log-SNR")
    clipped = param.Boolean(default=True, doc="show cosine's end with β clipped")
    iteration = param.Integer(default=0, bounds=(0, ITERATIONS), step=5, doc="the step of the descent")
    lang = param.Selector[str | None](
        objects=[None, *LANGUAGES], doc="the language; the browser's if not given"
    )
    theme = param.Selector[str | None](objects=[None, *THEMES], doc="the theme; the browser's if not given")

    file = param.ClassSelector(class_=Source, default=None, doc="what `load` was given last")

    def load(self, source: Source) -> None:
        """Show a schedule that came from `schedules.load` or `schedules.read`."""
        self.param.update(file=source, schedule=FILE)

    def source_of(self, name: str) -> Source:
        if name == FILE and self.file:
            return self.file
        return from_named(get(name))  # not `load`, which would take a name from the page for a path

    def options(self, field: str) -> list[Any]:
        """The values of a field for which a view's tables are prepared ahead."""
        usual = usual_values(field)
        current = getattr(self, field)
        return usual if current in usual else [*usual, current]

    @property
    def current(self) -> Schedule:
        return self.source_of(self.schedule).schedule

    @property
    def alpha_bar(self) -> float:
        return float(self.current.alpha_bar(self.t))

    @property
    def signal(self) -> float:
        return float(self.current.signal(self.t))

    @property
    def noise(self) -> float:
        return float(self.current.noise(self.t))

    @property
    def snr(self) -> float:
        return float(self.current.snr(self.t))

    @property
    def crossing(self) -> float | None:
        return self.current.crossing()

    @property
    def regime(self) -> str:
        return str(self.current.regime(self.t))


FIELDS = tuple(name for name in State.param if name not in ("name", "file"))


def usual_values(field: str) -> list[Any]:
    """What a field's control offers; nothing for a field that takes any number in a range."""
    suggestions = {"schedule": NAMED, "steps": STEP_COUNTS}.get(field)
    objects = suggestions or getattr(State.param[field], "objects", [])
    return [value for value in objects if value is not None]


def describe(field: str) -> dict[str, Any]:
    """What the page needs in order to check a value for this field."""
    parameter: Any = State.param[field]
    if isinstance(parameter, param.Boolean):
        return {"options": [False, True]}
    if isinstance(parameter, param.Number):
        return {"options": usual_values(field), "bounds": parameter.bounds, "step": parameter.step or 1}
    return {"options": usual_values(field)}
