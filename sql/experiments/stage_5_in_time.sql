-- Stage 5 as the rows arrive: "dq rows" are numbered in order of time. A repeat is never kept. Both
-- rows of an inconsistent pair go when the second of them comes, and not before.
select
    row_id,
    is_repeat,
    max(row_id) filter (where not is_repeat) over (partition by first_row_id) as removed_by
from main.twins('"dq rows"')
where is_repeat or is_inconsistent;
