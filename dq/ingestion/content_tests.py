"""Columns whose values show that they are no metrics: they name rows, or give the label away."""

from dq.database import Connection, scripts
from dq.ingestion.label_choice import Label
from dq.ingestion.roles import CHOSEN, DATES, Role, Roles, named_metrics

_FINDINGS = {
    "exact": Role("left out", "a copy of the label", tells_of_label=True),
    "near": Role("left out", "a nearly exact copy of the label", tells_of_label=True),
    "term": Role("left out", "one of a group that adds up to the label", tells_of_label=True),
    "id": Role("identifier", "its values number the rows"),
    "date": DATES,
    "version": Role("identifier", "its values come in blocks, like versions"),
}
_SAMPLED_CELLS = 200_000
_SAMPLED_ROWS = (400, 10_000)


def new_roles(con: Connection, roles: Roles, label: Label | None, rows: int) -> Roles:
    """Test the columns of `prepared` that neither the user nor a table of facts vouches for."""
    metrics = named_metrics(roles)
    doubtful = {
        name: column
        for column, name in metrics.items()
        if roles[column].reason != CHOSEN and not column.is_known_metric
    }
    if not doubtful:
        return {}
    fewest, most = _SAMPLED_ROWS
    sampled = max(fewest, min(most, _SAMPLED_CELLS // len(doubtful)))
    names = list(doubtful)

    def test(name: str, *parameters: object) -> dict[str, str]:
        found = scripts.rows(con, f"ingestion/{name}.sql", *parameters)
        return {names[place]: finding for place, finding in found}

    scripts.rows(con, "ingestion/sampled_cells.sql", names, sampled, False)
    first = 0 if doubtful[names[0]] == next(iter(roles)) else None
    findings = test("numeric_identifiers", rows, len(metrics), first)
    if label:
        if rows > sampled:
            scripts.rows(con, "ingestion/sampled_cells.sql", names, sampled // 2, True)
        findings |= test("label_correlates", label.columns[0].name)
        findings |= test("label_copies")
        if len(terms := test("label_terms")) > 1:
            findings |= scripts.rows(con, "ingestion/label_sum.sql", sorted(terms))
    return {
        column: _FINDINGS[findings[name]]
        for name, column in doubtful.items()
        # Past bugs foretell new ones well, and honestly.
        if name in findings and (column.hint, findings[name]) != ("history", "near")
    }
