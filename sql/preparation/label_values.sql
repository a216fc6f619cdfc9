-- The values of the column $label of `raw`: any that dq cannot read first, then the commonest.
with labels as (
    select row_id, columns([$label]) as label from raw
),

label_counts as (
    select
        label,
        try_cast(main.label_text(label) as double) as number,
        count(*) as occurrences,
        min(row_id) as first_row
    from labels
    where label is not null
    group by label
)

select
    label::varchar as spelling,
    number,
    occurrences,
    first_row,
    case
        when $positive is null then main.is_defective(label)
        else main.is_positive(label, $positive)
    end as is_defective,
    case
        when number is null then main.is_defective(label) is not null
        when number = -1 then bool_and(abs(number) = 1) over ()
        else number >= 0 and number = floor(number)
    end as is_understood
from label_counts
where not main.is_unknown_label(label)
order by is_understood asc, occurrences desc, first_row asc;
