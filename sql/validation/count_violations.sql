-- Follows a CTE `verdicts`: row_id, and for each rule a boolean that is true where it is broken.
-- No `filter` clauses: in one, `columns(…)` would mean all of the rules at once.
select
    {
        'violations': count_if(columns(* exclude (row_id))),
        'judged': count(columns(* exclude (row_id))),
        'rows': count(row_id),
        'judged_rows': count_if(row_id is not null and columns(* exclude (row_id)) is not null),
        'examples': min(if(columns(* exclude (row_id)), row_id, null), $1)
    }
from verdicts;
