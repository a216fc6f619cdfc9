"""Write the bundled sample: `python data/make_sample.py [FOLDER]`.

Every value is synthetic, drawn from a fixed seed. None was measured on real software.
"""

import csv
import math
import sys
from pathlib import Path
from random import Random
from statistics import NormalDist

SEED = 2011
Row = dict[str, float | str | None]

PACKAGES = ("core", "io", "net", "ui", "util", "model")
NOUNS = ("Token", "Buffer", "Query", "Route", "Event", "Cache", "Frame", "Index", "Task", "Style")
ROLES = ("Reader", "Writer", "Parser", "Builder", "Filter", "Manager", "Factory", "Listener")


# Python keeps only `random()` the same from version to version, so every draw goes through it.
def normal(rng: Random, mean: float = 0, deviation: float = 1) -> float:
    return NormalDist(mean, deviation).inv_cdf(rng.random())


def between(rng: Random, low: int, high: int) -> int:
    return low + int(rng.random() * (high - low + 1))


def bugs(rng: Random, log_odds: float) -> int:
    is_defective = rng.random() < 1 / (1 + math.exp(-log_odds))
    return is_defective * (1 + int(-math.log(rng.random())))


def ratio(numerator: float, denominator: float) -> float | None:
    """To two decimals, halves up. A division by zero leaves a gap, as in the MDP's files."""
    return math.floor(100 * numerator / denominator + 0.5) / 100 if denominator else None


def halstead(operators: int, operands: int, unique_operators: int, unique_operands: int) -> Row:
    volume = (operators + operands) * math.log2(unique_operators + unique_operands)
    difficulty = unique_operators / 2 * operands / unique_operands
    return {
        "HALSTEAD_CONTENT": ratio(volume, difficulty),
        "HALSTEAD_DIFFICULTY": ratio(difficulty, 1),
        "HALSTEAD_EFFORT": ratio(volume * difficulty, 1),
        "HALSTEAD_ERROR_EST": ratio(volume, 3000),
        "HALSTEAD_LENGTH": operators + operands,
        "HALSTEAD_LEVEL": ratio(1, difficulty),
        "HALSTEAD_PROG_TIME": ratio(volume * difficulty, 18),
        "HALSTEAD_VOLUME": ratio(volume, 1),
        "NUM_OPERANDS": operands,
        "NUM_OPERATORS": operators,
        "NUM_UNIQUE_OPERANDS": unique_operands,
        "NUM_UNIQUE_OPERATORS": unique_operators,
    }


def module(rng: Random, lines: int, *, is_terse: bool) -> Row:
    """A function of so many executable lines. A terse one has no blank or comment lines."""
    blank, comments, mixed = (0 if is_terse else between(rng, 0, lines // n) for n in (4, 3, 9))
    decisions = between(rng, 0, lines // 4)
    conditions = 2 * decisions + between(rng, 0, decisions)
    operators, operands = between(rng, 2 * lines, 4 * lines), between(rng, lines, 3 * lines)
    return {
        "LOC_BLANK": blank,
        "BRANCH_COUNT": 2 * decisions + 1,
        "CALL_PAIRS": between(rng, 0, lines // 4),
        "LOC_CODE_AND_COMMENT": mixed,
        "LOC_COMMENTS": comments,
        "CONDITION_COUNT": conditions,
        "CYCLOMATIC_COMPLEXITY": decisions + 1,
        "DECISION_COUNT": decisions,
        "DECISION_DENSITY": ratio(conditions, decisions),
        "DESIGN_COMPLEXITY": between(rng, 1, decisions + 1),
        "ESSENTIAL_COMPLEXITY": between(rng, 1, decisions // 2 + 1),
        "LOC_EXECUTABLE": lines,
        "GLOBAL_DATA_COMPLEXITY": 0,
        **halstead(operators, operands, round(operators**0.55) + 1, round(operands**0.75)),
        "NUMBER_OF_LINES": lines + blank + comments + mixed,
        "PATHOLOGICAL_COMPLEXITY": 1,
        "LOC_TOTAL": lines + mixed,
        "ERROR_COUNT": bugs(rng, 1.5 * math.log(lines) + 2 * decisions / lines - 6.2),
    }


def nasa_style(rng: Random, modules: int, stubs: int, faults: int, *, is_terse: bool) -> list[Row]:
    """A set with `faults` rows that break each of Gray's rules, and as many inconsistent pairs."""
    sizes = [3 + int(math.exp(normal(rng, 2.6, 0.95))) for _ in range(modules)]
    rows = [module(rng, lines, is_terse=is_terse) for lines in sizes]
    for number, metric in enumerate(("HALSTEAD_LENGTH", "CYCLOMATIC_COMPLEXITY", "CALL_PAIRS")):
        for row in rows[number * faults : (number + 1) * faults]:
            row[metric] = row["HALSTEAD_LENGTH"] + between(rng, 1, 9)
    rows += [row | {"ERROR_COUNT": int(not row["ERROR_COUNT"])} for row in rows[-faults:]]
    rows += [rows[between(rng, 0, modules - 1)] for _ in range(modules // 5)]
    rows += [module(rng, between(rng, 1, 2), is_terse=is_terse) for _ in range(stubs)]
    rows.sort(key=lambda _: rng.random())
    return [
        {"MODULE": 1001 + number, **row}
        | {"ERROR_DENSITY": ratio(1000 * row["ERROR_COUNT"], row["LOC_TOTAL"])}
        for number, row in enumerate(rows)
    ]


def java_class(rng: Random, scale: float, base_log_odds: float) -> Row:
    """Jureczko's 20 metrics and a bug count that grows with size and coupling."""
    bulk, coupling = normal(rng), normal(rng)
    methods = 1 + int(math.exp(1.7 + 0.85 * bulk))
    method_size = 2 + scale * math.exp(normal(rng, 2.6 + 0.25 * bulk, 0.55))
    fields = between(rng, 0, methods)
    ca = int(math.exp(normal(rng, 0.7, 1.1)))
    ce = int(scale * math.exp(1.2 + 0.45 * bulk + 0.65 * coupling))
    dit = 1 + int(4 * rng.random() ** 2)
    ic = between(rng, 0, dit - 1)
    branching = [1 + int(method_size / 7 * rng.random() ** 3) for _ in range(methods)]
    return {
        "wmc": methods,
        "dit": dit,
        "noc": between(rng, 0, ca) if rng.random() < 0.15 else 0,
        "cbo": ca + ce - between(rng, 0, min(ca, ce) // 2),
        "rfc": methods + ce + between(rng, 0, int(methods * method_size / 8)),
        "lcom": int(methods * (methods - 1) / 2 * rng.random() ** 2),
        "ca": ca,
        "ce": ce,
        "npm": between(rng, methods // 3, methods),
        "lcom3": round(0.3 + 0.7 * rng.random(), 4) if fields and methods > 1 else 2,
        "loc": fields + methods + round(methods * method_size),
        "dam": round(between(rng, fields // 2, fields) / fields, 4) if fields else 0,
        "moa": between(rng, 0, min(fields, ce) // 2),
        "mfa": round(0.3 + 0.65 * rng.random(), 4) if dit > 1 else 0,
        "cam": round(methods ** -(0.3 + 0.3 * rng.random()), 4),
        "ic": ic,
        "cbm": ic * between(rng, 1, 2),
        "amc": round(round(methods * method_size) / methods, 4),
        "max_cc": max(branching),
        "avg_cc": round(sum(branching) / methods, 4),
        "bug": bugs(rng, base_log_odds + 1.1 * bulk + 0.8 * coupling),
    }


def class_name(project: str, number: int) -> str:
    noun, role = NOUNS[number % len(NOUNS)], ROLES[number // len(NOUNS) % len(ROLES)]
    package = PACKAGES[number // (len(NOUNS) * len(ROLES))]
    return f"example.{project}.{package}.{noun}{role}"


def releases(rng: Random, project: str, sizes: dict[str, int], scale: float, log_odds: float):
    """Yield each release's file name and rows. A third of the classes pass on unchanged."""
    classes: list[Row] = []
    for version, size in sizes.items():
        classes = [
            classes[number]
            if number < len(classes) and rng.random() < 1 / 3
            else java_class(rng, scale, log_odds)
            for number in range(size)
        ]
        name = f"synth_{project}-{version}" if len(sizes) > 1 else f"synth_{project}"
        yield name, [{"name": class_name(project, n), **row} for n, row in enumerate(classes)]


def ck_tool_output(rng: Random, project: str, size: int) -> list[Row]:
    """Unlabelled classes, as in the `class.csv` that the CK tool writes."""
    rows: list[Row] = []
    for number in range(size):
        name, metrics = class_name(project, number), java_class(rng, 1, 0)
        rows.append(
            {"file": f"src/{name.replace('.', '/')}.java", "class": name, "type": "class"}
            | {"cbo": metrics["cbo"], "fanin": metrics["ca"], "fanout": metrics["ce"]}
            | {metric: metrics[metric] for metric in ("wmc", "dit", "noc", "rfc", "lcom")}
            | {"publicMethodsQty": metrics["npm"], "loc": metrics["loc"]}
        )
    return rows


def sample(rng: Random) -> dict[str, list[Row]]:
    return {
        "synth_lander": nasa_style(rng, 160, stubs=20, faults=2, is_terse=True),
        "synth_orbiter": nasa_style(rng, 300, stubs=40, faults=4, is_terse=False),
        "synth_rover": nasa_style(rng, 220, stubs=240, faults=3, is_terse=False),
        **dict(releases(rng, "alder", {"1.0": 140, "1.1": 170, "2.0": 210}, 1.0, -1.3)),
        **dict(releases(rng, "birch", {"1.0": 190}, 1.5, -0.7)),
        **dict(releases(rng, "cedar", {"1.0": 230}, 0.7, -1.8)),
        **dict(releases(rng, "elm", {"1.0": 150}, 1.2, -1.0)),
        "unlabelled/class": ck_tool_output(rng, "fir", 60),
    }


def write(folder: Path) -> None:
    for name, rows in sample(Random(SEED)).items():
        path = folder / f"{name}.csv"
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
            writer.writeheader()
            writer.writerows(rows)


if __name__ == "__main__":
    write(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).with_name("sample"))
