"""What an experiment was asked to do."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import get_args

from dq import defaults
from dq.errors import DqError, unknown
from dq.experiments.methods import Method, Split
from dq.leakage.folds import check_settings
from dq.measures import Floats
from dq.spelling import option

MetricSelector = Callable[[Floats], Sequence[int]]
"""From training rows to the columns to keep."""


@dataclass(frozen=True)
class Design:
    """All that decides the results, apart from the rows and the code."""

    methods: Mapping[str, Method]
    wanted: frozenset[str]
    """The methods that were asked for, of which one must give a result."""
    metrics: tuple[str, ...] | None = None
    """`None` is all that a target shares with its pool."""
    select_metrics: MetricSelector | None = None
    view: str | None = None
    """Without one, the rows of stage 4 are tested, and stage 5 cleanses those to train on."""
    split: Split | None = None
    """Without one, a target goes forward if its rows have a time, and is otherwise in folds."""
    gap: timedelta = timedelta()
    train: tuple[str, ...] = ()
    test: tuple[str, ...] = ()
    train_label: str | None = None
    train_view: str | None = None
    repeats: int = defaults.EXPERIMENT_REPEATS
    folds: int = defaults.FOLDS
    seed: int = defaults.SEED
    picks_methods: bool = False
    """Whether the methods are only on offer, and those that the data calls for are run."""
    baselines: tuple[str, ...] = ()
    """The methods that are run whatever the others are."""
    needs_both_classes: bool = False

    def __post_init__(self) -> None:
        check_settings(self.folds, self.repeats, self.seed)
        if self.split not in (None, *get_args(Split)):
            raise unknown("split", str(self.split), get_args(Split))
        if self.gap and not self.goes_forward:
            raise DqError(f"{option('gap')} needs forward splits. Leave out {option('split')}.")

    @property
    def goes_forward(self) -> bool:
        """Where rows have a time."""
        return self.split in (None, "forward")
