-- The values of the column $1 of `raw`: any that dq cannot read first, then the commonest.
-- $2 is the user's choice of positive values, or NULL.
with labels as (
    select row_id, columns([$1]) as written from raw
),

label_counts as (
    select
        written,
        try_cast(main.label_text(written) as double) as number,
        count(*) as occurrences,
        min(row_id) as first_row
    from labels
    where written is not null
    group by written
)

select
    written::varchar as spelling,
    number,
    occurrences,
    first_row,
    case
        when $2 is null then main.is_defective(written)
        else main.is_positive(written, $2)
    end as is_defective,
    case
        when number is null then main.is_defective(written) is not null
        when number = -1 then bool_and(abs(number) = 1) over ()
        else number >= 0 and number = floor(number)
    end as is_understood
from label_counts
where not main.is_unknown_label(written)
order by is_understood asc, occurrences desc, first_row asc
limit 1000;
