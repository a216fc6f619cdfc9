-- What the format $3 makes of the values of the column $2 of the table $1.
with cells as (
    select row_id, columns([$2])::varchar as written_time from query_table($1)
),

spellings as ( -- noqa: ST03
    select written_time, count(*) as occurrences, min(row_id) as first_row
    from cells
    where written_time is not null
    group by written_time
)

select
    coalesce(sum(occurrences) filter (time is not null), 0) as read_rows,
    min(time) as earliest,
    max(time) as latest,
    sum(hash(written_time, time)) as digest,
    arg_min(written_time, first_row) filter (time is null) as unread,
    min(first_row) filter (time is null) as unread_row,
    arg_min(written_time, first_row)
    filter (regexp_matches(written_time, '^\D*\d\d?[-/. ]+\d\d?[-/. ]+\d\d')) as day_and_month
from main.with_time('spellings', $3);
