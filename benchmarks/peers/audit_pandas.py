"""The audit's checks in pandas and SciPy. It prints the count of each finding.

It is told what dq works out: which datasets are related, in what order, and each metric's kind. It
samples as dq does, looks for no copies or editions, and writes no sentences.
"""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

FACTS = json.loads(Path(sys.argv[1]).read_text())
OTHERS = ["row_id", "defective", "module", "time", "second"]


def off(recorded, expected):
    gap = (np.floor(expected * 100 + 0.5) / 100 - recorded).abs()
    return np.isfinite(expected) & (gap > recorded / 100)


def fractions(x, names):
    return (x.filter(regex=f"^({names})$") % 1 > 0).any(axis=1)


class Absent(dict):
    """A dataset's columns, with NaN for those that it lacks."""

    def __init__(self, x):
        super().__init__(x.items())
        self.blank = pd.Series(np.nan, x.index)

    def __getattr__(self, name):
        return self.get(name, self.blank)


def gray(x, c):
    ops = c.num_operators
    length = (c.halstead_length - ops - c.num_operands).abs() > 0
    return [length, c.cyclomatic_complexity > ops + 1, c.call_pairs > ops], []


def shepperd(x, c):
    n1, n2, big1, big2 = (
        c.num_unique_operators,
        c.num_unique_operands,
        c.num_operators,
        c.num_operands,
    )
    lines = [c.loc_blank, c.loc_comments, c.loc_code_and_comment, c.loc_executable]
    whole = "loc_.*|num_.*|.*_count|number_of_lines|call_pairs|halstead_length"
    volume, difficulty = c.halstead_volume, c.halstead_difficulty
    spare = c.number_of_lines - sum(lines)
    return [
        *gray(x, c)[0],
        c.loc_total == 0,
        (x < 0).any(axis=1),
        fractions(x, f"{whole}|(cyclomatic|design|essential|global_data)_complexity"),
        *(c.number_of_lines < each for each in (c.loc_total, *lines)),
        *(c.loc_total < each for each in lines[2:]),
        big1 < n1,
        big2 < n2,
        off(volume, (big1 + big2) * np.log2(n1 + n2)),
        off(c.halstead_level, 2 / n1 * (n2 / big2)),
        off(difficulty, n1 / 2 * (big2 / n2)),
        off(c.halstead_content, volume / difficulty),
        off(c.halstead_effort, volume * difficulty),
        off(c.halstead_prog_time, c.halstead_effort / 18),
    ], [spare.notna() & ~spare.isin([0, 1]), (c.loc_total - sum(lines[2:])).abs() > 0]


def ck(x, c):
    return [
        (x.filter(regex="^[a-z_3]{2,6}$") < 0).any(axis=1),
        fractions(x, "wmc|dit|noc|cbo|rfc|ca|ce|npm|loc|moa|ic|cbm|max_cc"),
        *(ratio > 1 for ratio in (c.dam, c.mfa, c.cam)),
        *(c.lcom3 > 2, c.npm > c.wmc, c.avg_cc > c.max_cc, c.ic > c.dit, c.ic > c.cbm),
    ], [
        *(c.cbo < np.fmax(c.ca, c.ce), c.cbo > c.ca + c.ce, c.rfc < c.wmc),
        *(c.lcom > c.wmc * (c.wmc - 1) / 2, c.loc == 0, c.dit == 0),
    ]


def understand(x, c):
    code, total = c.countlinecode, c.sumcyclomatic
    methods = c.countdeclmethodpublic + c.countdeclmethodprotected + c.countdeclmethodprivate
    return [
        c.countline < np.fmax(code, c.countlinecomment) + c.countlineblank,
        code < np.fmax(c.countlinecodeexe, c.countlinecodedecl),
        c.countstmt < np.fmax(c.countstmtexe, c.countstmtdecl),
        *(c.avgline < c.avglinecode, c.avgcyclomatic > c.maxcyclomatic, c.maxcyclomatic > total),
        *(c.sumcyclomaticmodified > total, c.sumessential > total, c.sumcyclomaticstrict < total),
        *(methods > c.countdeclmethod, (c.percentlackofcohesion - 50).abs() > 50),
        (code > 0) & ((c.ratiocommenttocode - c.countlinecomment / code).abs() > 0.011),
    ], [code == 0]


def change(x, c):
    return [
        (x.drop(columns=["age", "pd"], errors="ignore") < 0).any(axis=1),
        fractions(x, "ns|nd|nm|nf"),
        *(c.ns > c.nf, c.nm > c.nf, c.ns > c.nm, c.entropy > np.log2(c.nf) + 0.01),
        ~c.fix.isin([0, 1]),
    ], [np.fmax(c.rexp, c.sexp) > c.exp + 0.01, c.age < 0, c.la + c.ld == 0]


def any_metric(x, c):
    least, most = x.min(axis=1), x.max(axis=1)
    counts = x.filter(regex="^(count([^e].*)?|num(ber)?(_|of).*|.*(_count|qty)|[nsl]?loc|lines)$")
    return [np.isinf(least) | np.isinf(most), (counts < 0).any(axis=1)], [
        least < 0,
        (least == 0) & (most == 0),
        most.isin([999999999, 2147483647, 4294967295]),
    ]


def rules(x):
    signs = {"halstead_content": shepperd, "halstead_length": gray, "wmc": ck, "la": change}
    own = [suite for sign, suite in (signs | {"countline": understand}).items() if sign in x][:1]
    with np.errstate(all="ignore"):
        verdicts = [suite(x, Absent(x)) for suite in (*own, any_metric)]
    for check, place in (("impossible_values", 0), ("doubtful_values", 1)):
        yield check, np.any([rule for each in verdicts for rule in each[place]], axis=0).sum()


def seen(groups, y):
    """A row with t twins is unseen only if they are all in its fold."""
    total = 0
    for label in (False, True):
        members, n = groups[y == label].value_counts(), (y == label).sum()
        sizes = members[members > 1].value_counts()
        for m, folds in ((n // 10, 10 - n % 10), (n // 10 + 1, n % 10)):
            if m and len(sizes):
                unseen = stats.hypergeom.pmf(sizes.index - 1, n - 1, m - 1, sizes.index - 1)
                total += (sizes * sizes.index * (1 - unseen)).sum() * folds * m / n
    return total


def of_rows(rows, x):
    y, groups = rows["defective"], x.groupby([*x], dropna=False, sort=False).ngroup()
    rows["is_repeat"] = pd.concat([groups, y], axis=1).duplicated()
    yield "repeated_rows", rows["is_repeat"].sum()
    yield "inconsistent_rows", (y.groupby(groups).transform("nunique") > 1).sum()
    expected = seen(groups, y)
    yield "seen_data", round(expected) * (expected >= 0.05 * len(y))
    yield "gaps", x.isna().any(axis=1).sum()
    constant = ((x.min() == x.max()) & (x.count() == len(x)) | (x.count() == 0)).sum()
    yield "constant_metrics", constant
    rare = min(y.sum(), (~y).sum())
    yield "few_defective", rare * (rare < max(10, 5 * (x.shape[1] - constant)))
    yield "defective_share", y.sum() * (y.mean() > 0.6 and rare > 0)
    yield "one_class", len(y) * (rare == 0)
    if "second" in rows:
        yield "second_label", (rows["second"] != y).sum()
    if rows["time"].notna().any():
        is_late = rows["time"] > rows["time"].sort_values().iloc[-(len(y) // 10) - 1]
        late, early = y[is_late].mean(), y[~is_late].mean()
        chance = 3 * np.sqrt(early * (1 - early) / is_late.sum())
        yield "immature_labels", is_late.sum() * (late < 0.7 * early and early - late > chance)


def of_sample(rows, x, sample):
    sample = sample.loc[:, sample.min() < sample.max()]
    y, is_repeat = (rows.loc[sample.index, name].to_numpy() for name in ("defective", "is_repeat"))
    ranks = stats.rankdata(sample, axis=0)
    if min(y.sum(), (~y).sum()) >= 10:
        auc = (ranks[y].mean(axis=0) - (y.sum() + 1) / 2) / (~y).sum()
        auc, rare = np.maximum(auc, 1 - auc), min(y.sum(), (~y).sum())
        yield "suspect_metrics", (auc - np.sqrt(auc * (1 - auc) / rare) >= 0.95).sum()
    if len(y) >= 30:
        rho = np.abs(np.corrcoef(ranks, rowvar=False))
        likeness, rho, dropped = rho.sum(axis=0).round(10), rho.round(10), set()
        for a, b in sorted(np.argwhere(np.triu(rho >= 0.7, 1)).tolist(), key=lambda p: -rho[*p]):
            if not dropped & {a, b}:
                dropped.add(a if likeness[a] >= likeness[b] else b)
        yield "correlated_metrics", len(dropped)
    sizes = sample.abs().where(sample != 0)
    fences = 100 * sizes.quantile(0.95, interpolation="lower")
    yield "extreme_values", (x[sample.columns].abs() > fences).any(axis=1).sum()
    ranks, y = ranks[~is_repeat], y[~is_repeat]
    is_rare = y == (2 * y.sum() <= len(y))
    if len(rare := np.flatnonzero(is_rare)) >= 30:
        tried = rare[:: -(-len(rare) // 300)]
        distances = (ranks**2).sum(axis=1) - 2 * ranks[tried] @ ranks.T
        distances[range(len(tried)), tried] = np.inf
        nearest = []
        for _ in range(3):
            nearest.append(distances.argmin(axis=1))
            distances[range(len(tried)), nearest[-1]] = np.inf
        matched, chance = is_rare[np.array(nearest)], (len(rare) - 1) / (len(y) - 1)
        yield "class_overlap", (~matched).sum() * ((matched.mean() - chance) / (1 - chance) < 0.15)


def of_releases(name):
    rows, flipped, unchanged = TABLES[name], set(), [0]
    for other, is_later in FACTS[name]["related"].items():
        if "own" in rows and "own" in TABLES[other]:
            theirs = TABLES[other]
            both = rows[["row_id", "own", "defective"]].merge(
                theirs[["own", "defective"]], on="own"
            )
            flipped.update(both["row_id"][both["defective_x"] != both["defective_y"]])
            unchanged += [] if is_later else [rows["code"].isin(theirs["code"]).sum()]
    yield "label_flips", len(flipped)
    yield "unchanged_modules", max(unchanged) * (max(unchanged) >= 0.05 * len(rows))
    if previous := FACTS[name]["previous"]:
        (a, n), (b, m) = ((TABLES[k]["defective"].mean(), len(TABLES[k])) for k in (name, previous))
        is_far = abs(a - b) >= 0.25 or max(a, b) >= 3 * min(a, b)
        is_sure = abs(a - b) > 3 * np.sqrt(a * (1 - a) / n + b * (1 - b) / m)
        yield "share_jump", rows["defective"].sum() * (is_far and is_sure)
        ours, theirs = SAMPLES[name].align(SAMPLES[previous], join="inner", axis=1)
        ranks = stats.rankdata(np.vstack([ours, theirs]), axis=0)[: len(ours)]
        delta = 2 * (ranks.mean(axis=0) - (len(ours) + 1) / 2) / len(theirs) - 1
        yield "drift", (np.abs(delta) >= max(0.33, 4 * np.sqrt((1 / n + 1 / m) / 3))).sum()


TABLES, SAMPLES, found = {}, {}, {}
for name, facts in FACTS.items():
    rows = pd.read_parquet(facts["file"])
    x = rows.drop(columns=OTHERS, errors="ignore").astype(float)
    rows = TABLES[name] = rows.filter(OTHERS).copy()
    sample = x[(rows["row_id"] * 0.6180339887498949) % 1 * len(x) < 10_000]
    SAMPLES[name] = sample.fillna(sample.median()) if sample.isna().any(axis=None) else sample
    found[name] = dict([*rules(x), *of_rows(rows, x), *of_sample(rows, x, SAMPLES[name])])
    if facts["related"] and rows["module"].notna().any():
        code = x.drop(columns=facts["history"]).assign(module=rows["module"])
        rows["code"] = pd.util.hash_pandas_object(code, index=False)
        own = code.drop(columns=facts["surroundings"])
        rows["own"] = pd.util.hash_pandas_object(own, index=False)
for name in FACTS:
    found[name] |= of_releases(name)
print(json.dumps([[d, c, int(n)] for d, counts in found.items() for c, n in counts.items() if n]))
