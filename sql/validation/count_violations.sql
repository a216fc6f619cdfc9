-- Follows a CTE `verdicts`: row_id, and for each rule a boolean that is true where it is broken.
select
    {
        'violations': count(*) filter (where columns(* exclude (row_id))),
        'judged': count(columns(* exclude (row_id))),
        'unjudged_rows': count(row_id) filter (where columns(* exclude (row_id)) is null),
        'examples': min(row_id, $1) filter (where columns(* exclude (row_id)))
    }
from verdicts;
