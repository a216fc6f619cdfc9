-- What the text columns $1 of `raw` hold, up to row $2.
with cells as (
    select
        unnest($1) as column_name,
        unnest([*columns($1)]) as cell
    from raw
    where row_id <= $2
),

cell_counts as (
    select column_name, cell, count(*) as occurrences
    from cells
    where cell is not null
    group by column_name, cell
),

words as (
    select
        *,
        -- A label has at most $3 values, so a column of names is spared the work.
        case
            when count(*) over (partition by column_name) <= $3 then main.label_text(cell)
        end as word,
        main.defect_word(word) is not null as is_defect_word,
        word is not null and (
            word in ('0', '1') or main.yes_or_no(word) is not null or is_defect_word
        ) as is_answer,
        word is not null and main.is_unknown_label(word) as is_blank
    from cell_counts
)

select
    column_name,
    sum(occurrences) as filled,
    count(*) as different,
    min(cell) as example,
    bool_or(is_answer) and bool_and(is_answer or is_blank) as is_yes_or_no,
    bool_or(is_defect_word) as has_defect_word
from words
group by column_name;
