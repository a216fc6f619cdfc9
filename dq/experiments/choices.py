"""The options of an experiment, from the forms in which a user gives them."""

import json
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields, replace
from datetime import timedelta
from typing import Any

from dq import defaults
from dq.database import catalog
from dq.database.catalog import Names
from dq.errors import DqError, unknown
from dq.experiments import classifiers
from dq.experiments.classifiers import Classifier
from dq.experiments.design import MetricSelector
from dq.experiments.methods import METHODS, Method
from dq.learners import autospearman
from dq.phrases import listed
from dq.spelling import option

_OneMethod = str | Classifier | tuple[str, Classifier]
MethodChoice = _OneMethod | Iterable[_OneMethod] | Mapping[str, Classifier]

CK_LOC = ("wmc", "dit", "noc", "cbo", "rfc", "lcom", "loc")

_OURS = {*METHODS, *classifiers.LEARNERS}
_DAYS = {"hours": 1 / 24, "days": 1, "weeks": 7, "months": 365.25 / 12, "years": 365.25}


def methods(chosen: MethodChoice) -> dict[str, Method]:
    """Methods by name, from names, estimators and pairs of a name and an estimator."""
    found: dict[str, Method] = {}
    for name, given in _named(chosen):
        if isinstance(given, str) and given not in METHODS:
            raise unknown("method", given, METHODS)
        if isinstance(given, str):
            found[name] = METHODS[given]
        elif name in (*METHODS, "dataset"):
            raise DqError(f"The name {name} is taken. Give your method as ('a_name', estimator).")
        else:
            learner = classifiers.choose(given)
            found[name] = replace(METHODS["naive"], learner=learner, takes_learner=False)
    if not found:
        raise DqError(f"Name at least one method. Choose from: {', '.join(METHODS)}.")
    return found


def on_given_datasets(methods: Mapping[str, Method], *, is_default: bool) -> dict[str, Method]:
    """The methods, with the user's training datasets in place of other projects."""
    others = [n for n, method in methods.items() if method.training not in (None, "other_projects")]
    if others and not is_default:
        raise DqError(
            f"{others[0]} chooses its own training rows, so it cannot take {option('train')}. "
            "Use naive, which is the learner on all that it is given."
        )
    return {
        name: replace(method, training=method.training and "given")
        for name, method in methods.items()
        if name not in others
    }


def with_learners(methods: Mapping[str, Method], chosen: MethodChoice) -> dict[str, Method]:
    """Each method that takes a learner, with each of these. Several are named `method+learner`."""
    learners = {name: classifiers.choose(learner) for name, learner in _named(chosen)}
    if not any(m.takes_learner for m in methods.values()) and set(learners) != {defaults.LEARNER}:
        takers = listed([name for name, method in METHODS.items() if method.takes_learner])
        raise DqError(
            f"{option('learner')} applies only to {takers}. Add one to {option('method')}."
        )
    if not learners:
        raise DqError(f"Name at least one learner. Choose from: {', '.join(classifiers.LEARNERS)}.")
    found = {}
    for name, method in methods.items():
        if not method.takes_learner:
            found[name] = method
        for own, learner in learners.items() if method.takes_learner else ():
            found[f"{name}+{own}" if len(learners) > 1 else name] = replace(method, learner=learner)
    return found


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


def metrics(chosen: str | Iterable[str]) -> tuple[tuple[str, ...] | None, MetricSelector | None]:
    """The metrics that `ck_loc` or a list names, or `None` for `all`, and what selects among them.

    >>> metrics("LOC, wmc,loc"), metrics("all")
    ((('loc', 'wmc'), None), (None, None))
    """
    names = _split(chosen if isinstance(chosen, str) else ",".join(chosen))
    if not names:
        raise DqError(f"{option('metrics')} is empty. Give all, auto, ck_loc, or their names.")
    if names == ["all"]:
        return None, None
    if names == ["auto"]:
        return None, autospearman.select
    expanded = (CK_LOC if name == "ck_loc" else [catalog.dataset_name(name)] for name in names)
    return tuple(dict.fromkeys(name for group in expanded for name in group)), None


def gap(chosen: str | timedelta | None) -> timedelta:
    """A length of time, from a number and its unit.

    >>> gap("90d").days, gap("6 months").days
    (90, 182)
    """
    if not isinstance(chosen, timedelta):
        match = re.fullmatch(r"(\d{1,5}\.?\d*) *([a-z]+)", str(chosen or "0d").strip().lower())
        days = [n for unit, n in _DAYS.items() if match and unit.startswith(match[2])]
        if not (match and days):
            raise DqError(
                f"The gap is {chosen!r}. Give a number and a unit: 12h, 90d, 6w, 3m or 1y."
            )
        chosen = timedelta(float(match[1]) * days[0])
    if chosen < timedelta():
        raise DqError("A gap cannot be negative: a model would learn from what is yet to come.")
    return chosen


def sides(
    train: Names, test: Names, datasets: Names, collection: str | None
) -> tuple[tuple[str, ...], tuple[str, ...]] | None:
    """The datasets to train on and those to test on, if the user has named them."""
    if train is None and test is None:
        return None
    training, testing = (
        tuple(catalog.dataset_name(name) for text in catalog.each(side) for name in _split(text))
        for side in (train, test)
    )
    if not (training and testing) or datasets is not None or collection is not None:
        raise DqError(f"Give both {option('train')} and {option('test')}, and no other dataset.")
    if both := set(training) & set(testing):
        raise DqError(
            f"{min(both)} is on both sides. To learn from its own rows, use within_project."
        )
    return training, testing


def _named(chosen: MethodChoice) -> list[tuple[str, str | Classifier]]:
    """Each name, or each estimator with the name that it goes by."""
    named: list[tuple[str, str | Classifier]] = []
    for item in _items(chosen):
        if isinstance(item, str):
            named += ((name, name) for name in _split(item))
            continue
        name, estimator = item if isinstance(item, tuple) else (_snake_case(item), item)
        if name in dict(named):
            raise DqError(f"Two are named {name}. Give each as ('a_name', estimator).")
        named.append((str(name), estimator))
    return named


def _words(text: str) -> tuple[str, ...]:
    return tuple(_split(text))


_PARSERS: dict[type, Callable[[str], Any]] = {str: str, int: int, float: float, tuple: _words}
"""By the type of a setting's default. Any other, such as a flag, is written as in JSON."""


def _setting(method: str, settings: Any, spelling: str, value: Any) -> tuple[str, Any]:
    name, known = spelling.replace("-", "_"), [field.name for field in fields(settings)]
    if name not in known:
        raise unknown(f"setting of {method}", spelling, known)
    if not isinstance(value, str):
        return name, value
    kind = type(getattr(settings, name))
    try:
        return name, _PARSERS.get(kind, json.loads)(value.lower())
    except ValueError:
        return name, value  # The settings say what they expect instead.


def _items(chosen: Any) -> Iterable[Any]:
    match chosen:
        # One named estimator, rather than some of dq's methods and then an estimator.
        case tuple((str(name), own)) if hasattr(own, "fit") and set(_split(name)) - _OURS:
            return [chosen]
        case Mapping():
            return list(chosen.items())
    is_one = isinstance(chosen, str) or hasattr(chosen, "fit") or not isinstance(chosen, Iterable)
    return [chosen] if is_one else list(chosen)


def _split(names: str) -> list[str]:
    return [name.strip().lower() for name in names.split(",") if name.strip()]


def _snake_case(estimator: object) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", type(estimator).__name__).lower()
