"""What a reproduction comes to, in sentences that are worked out from its tables."""

from collections.abc import Mapping

import polars as pl

from dq.phrases import listed
from dq.reproduction.hosseini2016 import SCORE_TABLES


def of_gray2011(tables: Mapping[str, pl.DataFrame]) -> list[str]:
    sizes = tables["table1"].select(
        f"difference_{n}" for n in ("metrics", "rows", "recorded_values")
    )
    counts = pl.concat([*sizes, tables["counts"]["difference_count"]])
    shares, forest = tables["shares"], tables["forest"]
    alike = (shares["percent"].round() == shares["published_percent"]).sum()
    first, last = forest.row(0, named=True), forest.row(-1, named=True)
    return [
        f"{(counts == 0).sum()} of the paper's {len(counts)} counts come out the same, and {alike} "
        f"of its {len(shares)} shares round to what it prints.",
        f"On random data, repeating every row takes a forest's accuracy from "
        f"{first['forest_percent']:.0f} % to {last['forest_percent']:.0f} % (in the paper, "
        f"{first['published_forest_percent']:.0f} % to {last['published_forest_percent']:.0f} %). "
        f"Under leak-free folds it gets {last['leak_free_forest_percent']:.0f} %.",
    ]


def of_hosseini2016(tables: Mapping[str, pl.DataFrame]) -> list[str]:
    means = pl.concat(
        tables[name].filter(dataset="mean").with_columns(method=pl.lit(method))
        for method, name in SCORE_TABLES.items()
    )
    ours, theirs = (
        listed(means.sort(f1, descending=True)["method"].to_list()) for f1 in ("f1", "published_f1")
    )
    gap = max(map(abs, means["difference_f1"]))
    tests = pl.concat([tables["table5"], tables["table6"]])
    differing = tests.filter("outcome_differs")
    hidden = tables["hidden"].rows_by_key("method", named=True, unique=True)
    gis, everything = hidden["gis"], hidden["flag_all"]
    place = 1 + sum(other["mcc"] > gis["mcc"] for other in hidden.values())
    return [
        f"By mean F1 the order is {ours}, "
        + ("as in the paper" if ours == theirs else f"where the paper has {theirs}")
        + f". Each mean is within {gap:.3f} of the paper's.",
        f"{len(tests) - len(differing)} of the {len(tests)} tests in Tables 5 and 6 have the "
        "paper's outcome: a win for GIS, a loss, or no difference at 0.05."
        + f" The other {len(differing)} are marked."
        * bool(len(differing)),
        f"Flagging every module gives a mean F1 of {everything['f1']:.3f}, and GIS {gis['f1']:.3f} "
        f"by flagging {gis['flagged_percent']:.0f} % of them. By MCC, GIS is number {place} of the "
        f"{len(hidden)} methods tried.",
    ]
