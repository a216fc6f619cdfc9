"""What an experiment was asked to do, from the options as a user gives them."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

from dq import defaults
from dq.database import catalog
from dq.errors import DqError, unknown
from dq.experiments import classifiers
from dq.experiments.classifiers import Classifier
from dq.experiments.methods import METHODS, Method
from dq.leakage.folds import check_settings
from dq.phrases import listed
from dq.spelling import option

_OneMethod = str | Classifier | tuple[str, Classifier]
MethodChoice = _OneMethod | Iterable[_OneMethod] | Mapping[str, Classifier]

CK_LOC = ("wmc", "dit", "noc", "cbo", "rfc", "lcom", "loc")


@dataclass(frozen=True)
class Design:
    """All that decides the results, apart from the rows and the code."""

    methods: Mapping[str, Method]
    wanted: frozenset[str]
    """The methods that were asked for, of which one must give a result."""
    metrics: tuple[str, ...] | None = None
    """`None` is all that a target shares with its pool."""
    view: str = defaults.EXPERIMENT_VIEW
    repeats: int = defaults.EXPERIMENT_REPEATS
    folds: int = defaults.FOLDS
    seed: int = defaults.SEED
    needs_both_classes: bool = False

    def __post_init__(self) -> None:
        check_settings(self.folds, self.repeats, self.seed)

    def repeats_of(self, method: str) -> int:
        """One is enough where nothing is left to chance."""
        return self.repeats if self.methods[method].is_random else 1


def choose_methods(chosen: MethodChoice) -> dict[str, Method]:
    """Methods by name, from names, estimators and pairs of a name and an estimator."""
    found: dict[str, Method] = {}
    for item in _items(chosen):
        if isinstance(item, str):
            if lacking := [name for name in _split(item) if name not in METHODS]:
                raise unknown("method", lacking[0], METHODS)
            found |= {name: METHODS[name] for name in _split(item)}
            continue
        name, estimator = item if isinstance(item, tuple) else (_snake_case(item), item)
        if name in (*found, *METHODS):
            raise DqError(f"Two methods are named {name}. Give yours as ('a_name', estimator).")
        if name == "dataset":
            raise DqError("Tables of scores have a column named dataset. Choose another name.")
        learner = classifiers.choose(estimator)
        found[str(name)] = replace(METHODS["naive"], learner=learner, takes_learner=False)
    if not found:
        raise DqError(f"Name at least one method. Choose from: {', '.join(METHODS)}.")
    return found


def with_learner(methods: Mapping[str, Method], chosen: str | Classifier) -> dict[str, Method]:
    """The methods, with that learner in each that takes one."""
    learner = classifiers.choose(chosen)
    taking = {name: replace(m, learner=learner) for name, m in methods.items() if m.takes_learner}
    if learner.name != defaults.LEARNER and not taking:
        takers = listed([name for name, method in METHODS.items() if method.takes_learner])
        raise DqError(
            f"{option('learner')} applies only to {takers}. Add one to {option('method')}."
        )
    return {**methods, **taking}


def with_settings(
    methods: Mapping[str, Method], chosen: Mapping[str, Mapping[str, Any]]
) -> dict[str, Method]:
    """The methods with some of their settings changed, to values that may still be text.

    >>> with_settings(METHODS, {"gis": {"distances": "manhattan"}})["gis"].settings.distances
    ('manhattan',)
    """
    changed = dict(methods)
    for name, values in chosen.items():
        if name not in methods:
            raise DqError(f"There are settings for {name}, but it is not among the methods.")
        if not (settings := methods[name].settings):
            raise DqError(f"The method {name} has no settings.")
        given = dict(_setting(name, settings, *pair) for pair in values.items())
        changed[name] = replace(methods[name], settings=replace(settings, **given))
    return changed


def choose_metrics(chosen: str | Iterable[str]) -> tuple[str, ...] | None:
    """The metrics that `ck_loc` or a list names, or `None` for `all`.

    >>> choose_metrics("LOC, wmc,loc"), choose_metrics("all")
    (('loc', 'wmc'), None)
    """
    names = _split(chosen if isinstance(chosen, str) else ",".join(chosen))
    if not names:
        raise DqError(f"{option('metrics')} is empty. Give all, ck_loc, or names such as wmc,loc.")
    if names == ["all"]:
        return None
    expanded = (CK_LOC if name == "ck_loc" else [catalog.dataset_name(name)] for name in names)
    return tuple(dict.fromkeys(name for group in expanded for name in group))


def _setting(method: str, settings: Any, spelling: str, value: Any) -> tuple[str, Any]:
    name, known = spelling.replace("-", "_"), [field.name for field in fields(settings)]
    if name not in known:
        raise unknown(f"setting of {method}", spelling, known)
    if not isinstance(value, str):
        return name, value
    kind = type(getattr(settings, name))
    try:
        return name, kind(_split(value) if kind is tuple else value.lower())
    except ValueError:
        return name, value  # The settings say what they expect instead.


def _items(chosen: Any) -> Iterable[Any]:
    match chosen:
        # One named estimator, rather than some of dq's methods and then an estimator.
        case tuple((str(name), own)) if hasattr(own, "fit") and set(_split(name)) - set(METHODS):
            return [chosen]
        case Mapping():
            return list(chosen.items())
    is_one = isinstance(chosen, str) or hasattr(chosen, "fit") or not isinstance(chosen, Iterable)
    return [chosen] if is_one else list(chosen)


def _split(names: str) -> list[str]:
    return [name.strip().lower() for name in names.split(",") if name.strip()]


def _snake_case(estimator: object) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", type(estimator).__name__).lower()
