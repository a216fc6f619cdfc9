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
    _run(con, "sampled_cells", list(doubtful), sampled, False)
    first = metrics.get(next(iter(roles)))
    findings = dict(_run(con, "numeric_identifiers", rows, len(metrics), first))
    if label:
        if rows > sampled:
            _run(con, "sampled_cells", list(doubtful), sampled // 2, True)
        findings |= dict(_run(con, "label_correlates", label.columns[0].name))
        findings |= dict(_run(con, "label_copies"))
        if len(terms := dict(_run(con, "label_terms"))) > 1:
            findings |= dict(_run(con, "label_sum", [name for name in doubtful if name in terms]))
    return {
        column: _FINDINGS[findings[name]]
        for name, column in doubtful.items()
        # Past bugs foretell new ones well, and honestly.
        if name in findings and (column.hint, findings[name]) != ("history", "near")
    }


def _run(con: Connection, test: str, *parameters: object) -> list[tuple[str, str]]:
    return scripts.rows(con, f"ingestion/{test}.sql", *parameters)
