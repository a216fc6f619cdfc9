"""What an experiment was asked to do."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from dq.database import catalog
from dq.errors import DqError, unknown
from dq.experiments import methods, training
from dq.experiments.methods import Method
from dq.leakage.folds import check_settings
from dq.learners import gis

CK_LOC = ("wmc", "dit", "noc", "cbo", "rfc", "lcom", "loc")


@dataclass(frozen=True)
class Settings:
    """All that decides the results, apart from the rows and the code."""

    methods: Mapping[str, Method]
    metrics: tuple[str, ...] | None = None
    """`None` is all that a target shares with its pool."""
    view: str = "clean"
    allow_overlap: bool = False
    repeats: int = 10
    folds: int = 10
    seed: int = 0
    learner: training.Learner = training.DEFAULT
    genetic: gis.Settings = field(default_factory=gis.Settings)
    command: str = "experiment"

    def __post_init__(self) -> None:
        check_settings(self.folds, self.repeats, self.seed)
        training.check(self.learner)

    def learner_of(self, method: str) -> training.Learner:
        """The learner that a method is bound to, or else the experiment's."""
        own = self.methods[method].learner
        return self.learner if own is None else own

    def is_leak_free(self, method: str) -> bool:
        """Whether no test row of the method may equal a training row."""
        own = self.methods[method].allow_overlap
        return not (self.allow_overlap if own is None else own)

    def repeats_of(self, method: str) -> int:
        """One is enough where nothing is left to chance."""
        how = self.methods[method]
        is_random = how.is_random or (
            how.uses_learner and training.is_random(self.learner_of(method))
        )
        return self.repeats if is_random else 1

    @property
    def estimators(self) -> dict[str, str]:
        """The user's own estimators as they print, by method."""
        learners = {
            name: self.learner_of(name) for name, m in self.methods.items() if m.uses_learner
        }
        return {name: repr(own) for name, own in learners.items() if not isinstance(own, str)}


def choose_methods(chosen: Any) -> dict[str, Method]:
    """Methods by name, from names, estimators and pairs of a name and an estimator."""
    if _is_named_estimator(chosen):
        chosen = [chosen]
    elif isinstance(chosen, Mapping):
        chosen = list(chosen.items())
    elif isinstance(chosen, str) or hasattr(chosen, "fit") or not isinstance(chosen, Iterable):
        chosen = [chosen]
    found: dict[str, Method] = {}
    for item in chosen:
        if isinstance(item, str):
            found |= {name: methods.named(name) for name in _split(item)}
            continue
        name, estimator = item if isinstance(item, tuple) else (_snake_case(item), item)
        if name in found or name in methods.METHODS:
            raise DqError(f"Two methods are named {name}. Give yours as ('a_name', estimator).")
        training.check(estimator)
        found[str(name)] = methods.of_estimator(estimator)
    if not found:
        raise DqError(f"Name at least one method. Choose from: {', '.join(methods.METHODS)}.")
    return found


def choose_metrics(chosen: str | Iterable[str]) -> tuple[str, ...] | None:
    """The metrics that `ck_loc` or a list names, or `None` for `all`.

    >>> choose_metrics("LOC, wmc,loc"), choose_metrics("all")
    (('loc', 'wmc'), None)
    """
    names = _split(chosen if isinstance(chosen, str) else ",".join(chosen))
    if not names:
        raise DqError("--metrics is empty. Give all, ck_loc, or names such as wmc,loc.")
    if names == ["all"]:
        return None
    expanded = (CK_LOC if name == "ck_loc" else [catalog.dataset_name(name)] for name in names)
    return tuple(dict.fromkeys(name for group in expanded for name in group))


def choose_gis(chosen: Mapping[str, Any]) -> gis.Settings:
    """GIS settings, from values that may still be text.

    >>> choose_gis({"population": "50", "distances": "manhattan"}).distances
    ('manhattan',)
    """
    defaults = {setting.name: setting.default for setting in fields(gis.Settings)}
    values: dict[str, Any] = {}
    for spelling, value in chosen.items():
        name = spelling.replace("-", "_")
        if name not in defaults:
            raise unknown("GIS setting", spelling, defaults)
        kind: Any = type(defaults[name])
        try:
            is_text = isinstance(value, str)
            values[name] = (
                kind(_split(value) if kind is tuple else value.lower()) if is_text else value
            )
        except ValueError:
            values[name] = value  # The settings say what they expect instead.
    return gis.Settings(**values)


def _is_named_estimator(chosen: Any) -> bool:
    """Whether it is one such pair, rather than some of dq's methods and then an estimator."""
    match chosen:
        case tuple((str(name), estimator)) if hasattr(estimator, "fit"):
            return not methods.METHODS.keys() >= set(_split(name))
    return False


def _split(names: str) -> list[str]:
    return [name.strip().lower() for name in names.split(",") if name.strip()]


def _snake_case(estimator: object) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", type(estimator).__name__).lower()
