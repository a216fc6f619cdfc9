-- What the text columns $columns of `raw` hold, up to row $last_row.
with cells as (
    select
        unnest($columns) as column_name,
        unnest([*columns($columns)]) as cell
    from raw
    where row_id <= $last_row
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
        -- A label has few values, so a column of names is spared the work.
        case
            when count(*) over (partition by column_name) <= $few then main.label_text(cell)
        end as word,
        coalesce(
            word in ('0', '1') or coalesce(main.yes_or_no(word), main.defect_word(word)) is not null,
            false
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
    bool_or(main.defect_word(word) is not null) as has_defect_word
from words
group by column_name;
