"""The finding, effect and remedy of each check of the audit. Checks are in order of harm."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from dq.phrases import counted, listed, some
from dq.spelling import command_line


@dataclass(frozen=True)
class CheckWording:
    """Its functions take a row of `sql/audit/checks/<check>.sql`, with columns as attributes."""

    finding: Callable[[Any], str]
    effect: str
    remedy: Callable[[Any], str]
    has_rows: bool = False
    """Whether its query gives the rows at fault, rather than other evidence."""

    def remedy_for(self, facts: Any, *, can_be_scored: bool) -> str:
        """An experiment needs both classes. Without them, one can still see the evidence."""
        remedy = self.remedy(facts)
        return remedy if can_be_scored or "dq experiment" not in remedy else _look(facts)


def _percent(share: float) -> str:
    """
    >>> _percent(0.04), _percent(3.14), _percent(42.4), _percent(99.7)
    ('under 0.1 %', '3.1 %', '42 %', '99.7 %')
    """
    is_whole = 10 <= share < 99.5 or share in (0, 100)
    return "under 0.1 %" if 0 < share < 0.1 else f"{share:.{int(not is_whole)}f} %"


def _of(f: Any, noun: str, one: str, several: str) -> str:
    """The count and share of a finding, and a verb that agrees."""
    return f"{counted(f.count, noun)} ({_percent(f.percent)}) {one if f.count == 1 else several}"


def _class(f: Any) -> str:
    return "defective" if f.is_defective else "clean"


def _look(f: Any) -> str:
    return command_line("sql", f.query)


def _experiment(**options: str) -> Callable[[Any], str]:
    return lambda f: command_line("experiment", f.dataset, **options)


def _across(**options: str) -> Callable[[Any], str]:
    return lambda f: command_line("experiment", train=f.related, test=f.dataset, **options)


def _export(f: Any) -> str:
    return command_line("export", f.dataset, f"{f.dataset}_clean.csv")


def _validate(f: Any) -> str:
    return command_line("validate", f.dataset, suite=f.suite)


def _without_flips(f: Any) -> str:
    names = sorted([f.dataset, *f.releases])
    building = command_line("clean", *names, recipe="no_flips")
    return f"{building} && {command_line('experiment', *names, train_view='no_flips')}"


def _on_view(name: str) -> Callable[[Any], str]:
    return lambda f: (
        f"{command_line('sql', f'create or replace view {f.schema}.{name} as {f.kept}')} && "
        f"{command_line('experiment', f.dataset, view=name)}"
    )


CHECKS = {
    "one_class": CheckWording(
        lambda f: (
            f"By the column {f.label}, none of {counted(f.count, 'row')} is "
            f"{'clean' if f.defective_rows else 'defective'}."
        ),
        "Nothing can be learned or scored. The label may be the wrong column, or be misread.",
        _look,
    ),
    "suspect_metrics": CheckWording(
        lambda f: (
            f"{counted(f.count, 'metric')} {'predicts' if f.count == 1 else 'each predict'} the "
            f"label almost perfectly, with an AUC of up to {f.best:.3f}: {some(f.metrics, 3)}."
        ),
        "A metric that was measured after the defects were known inflates every score.",
        _on_view("without_suspects"),
    ),
    "seen_data": CheckWording(
        lambda f: (
            f"Under plain 10-fold cross-validation, about {_of(f, 'test row', 'is', 'are')} also "
            "in the training set."
        ),
        "A learner that memorises, such as a random forest, scores better than it deserves.",
        lambda f: command_line("folds", f.dataset),
    ),
    "defective_share": CheckWording(
        lambda f: f"{_of(f, 'row', 'is', 'are')} defective.",
        "That is implausible for released code. Flagging every module gets a high F1.",
        _experiment(measure="mcc"),
        has_rows=True,
    ),
    "label_flips": CheckWording(
        lambda f: (
            f"{_of(f, 'module', 'has', 'have')} the same code metrics but the other label in "
            f"{listed(f.releases, 2).replace(' and ', ' or ')}. Defective here: "
            f"{f.defective or 'none'}."
        ),
        "The same code cannot be both, so models learn from wrong labels and are scored on them.",
        _without_flips,
        has_rows=True,
    ),
    "faulty_edition": CheckWording(
        lambda f: f"Its {f.count:,} rows are a faulty edition ({f.edition}). {f.edition_note}",
        "Results cannot be compared with those on other editions of the same set.",
        lambda _: command_line("ingest", collection="nasa_mdp", db="nasa_mdp.duckdb"),
    ),
    "impossible_values": CheckWording(
        lambda f: (
            f"{_of(f, 'row', 'holds', 'hold')} values that cannot be true. The rule most often "
            f"broken: {f.description}."
        ),
        "They were mismeasured or damaged, and a model learns the error.",
        lambda f: (
            command_line("clean", f.dataset, recipe=f.suite)
            if f.suite == "shepperd"
            else _validate(f)
        ),
        has_rows=True,
    ),
    "inconsistent_rows": CheckWording(
        lambda f: (
            f"{_of(f, 'row', 'has', 'have')} the metrics of a row with the other label, among "
            f"them {f.rare:,} of the {f.rare_rows:,} that are {_class(f)}."
        ),
        "No model can get them all right, and dropping them from a test set flatters it.",
        _experiment(),
        has_rows=True,
    ),
    "few_defective": CheckWording(
        lambda f: (
            f"Only {_of(f, 'row', 'is', 'are')} {_class(f)}, for "
            f"{counted(f.varying_metrics, 'metric')}."
        ),
        "Models overfit, and scores swing from one split to the next.",
        _experiment(metrics="auto"),
        has_rows=True,
    ),
    "second_label": CheckWording(
        lambda f: (
            f"{f.column_name} disagrees with {f.label} on {counted(f.count, 'row')}: it misses "
            f"{f.missed:,} of the {f.missed + f.agreed:,} defective, and adds {f.added:,}."
        ),
        "At least one label is noisy, and conclusions may depend on which is used.",
        lambda f: command_line("experiment", f.dataset, train_label=f.column_name),
        has_rows=True,
    ),
    "immature_labels": CheckWording(
        lambda f: (
            f"Of the {f.count:,} rows after {f.cut:%Y-%m-%d}, {_percent(f.late_percent)} are "
            f"defective, against {_percent(f.early_percent)} before."
        ),
        "Their defects may not have been found yet, so true alarms count as false.",
        _on_view("mature"),
        has_rows=True,
    ),
    "share_jump": CheckWording(
        lambda f: (
            f"{_of(f, 'row', 'is', 'are')} defective, against {_percent(f.earlier_percent)} in "
            f"{f.related}."
        ),
        "The labelling may have changed, and a threshold learned on one release misfits the next.",
        _across(measure="auc"),
    ),
    "copies": CheckWording(
        lambda f: f"Its {f.count:,} rows are a copy of {f.original}, or of a part of it.",
        "Outside dq's experiments it counts twice in a mean, and can train its own test.",
        lambda f: command_line("remove", f.dataset),
    ),
    "unchanged_modules": CheckWording(
        lambda f: f"{_of(f, 'module', 'has', 'have')} the same code metrics in {f.related}.",
        "A model trained on one release is tested on code that it has seen.",
        lambda f: command_line(
            "overlap", train=f.related, test=f.dataset, unseen=f"{f.dataset}_unseen.csv"
        ),
        has_rows=True,
    ),
    "repeated_rows": CheckWording(
        lambda f: f"{_of(f, 'row', 'repeats', 'repeat')} an earlier row's metrics and label.",
        "They weigh more in training, and can fall on both sides of a split.",
        _export,
        has_rows=True,
    ),
    "unlabelled_rows": CheckWording(
        lambda f: (
            f"{_of(f, 'row', 'has', 'have')} no value in {f.label}."
            if f.label
            else f"No column was taken for a label, so its {f.count:,} rows have none."
        ),
        "They cannot be learned from or scored. To count them as clean would be a guess.",
        _experiment(),
        has_rows=True,
    ),
    "gaps": CheckWording(
        lambda f: f"{_of(f, 'row', 'lacks', 'lack')} a value, in {some(f.metrics, 3)}.",
        "Most learners need them filled, and tools that drop such rows bias the rest.",
        _experiment(),
        has_rows=True,
    ),
    "class_overlap": CheckWording(
        lambda f: (
            f"Of {f.tried:,} nearest neighbours of {_class(f)} rows, {f.count:,} "
            f"({_percent(f.percent)}) have the other label. Chance gives "
            f"{_percent(f.chance_percent)}."
        ),
        "The metrics say little of the label, so a method may not beat the trivial baselines.",
        _experiment(learner="naive_bayes,logistic_regression"),
    ),
    "drift": CheckWording(
        lambda f: (
            f"{_of(f, 'metric', 'has', 'have')} shifted since {f.related}: {some(f.metrics, 3)}."
        ),
        "A model of the earlier release meets values unlike those that it learned from.",
        _across(method="naive,camargo_cruz"),
    ),
    "constant_metrics": CheckWording(
        lambda f: f"{_of(f, 'metric', 'has', 'have')} one value throughout: {some(f.metrics, 3)}.",
        "They tell no two modules apart, and may never have been measured.",
        _export,
    ),
    "extreme_values": CheckWording(
        lambda f: (
            f"{_of(f, 'row', 'has', 'have')} a value over 100 times its metric's 95th percentile, "
            f"in {some(f.metrics, 3)}."
        ),
        "A few rows then rule any model that uses means or distances.",
        _experiment(learner="naive_bayes,random_forest"),
        has_rows=True,
    ),
    "doubtful_values": CheckWording(
        lambda f: (
            f"{_of(f, 'row', 'breaks', 'break')} a rule that usually holds. Most often: "
            f"{f.description}."
        ),
        "They may not have been measured, or their tool may define a metric in another way.",
        _validate,
        has_rows=True,
    ),
    "correlated_metrics": CheckWording(
        lambda f: (
            f"{_of(f, 'metric', 'has', 'have')} a rank correlation of 0.7 or more with another, "
            f"and could go: {some(f.metrics, 3)}."
        ),
        "Which metrics a model calls important is then arbitrary.",
        _experiment(metrics="auto"),
    ),
}
