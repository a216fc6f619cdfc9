-- Whether the text columns $1 of `raw`, which have few values, are worded like a label.
with cells as (
    select distinct unnest($1) as column_name, unnest([*columns($1)]) as cell from raw
),

words as (
    select column_name, main.label_text(cell) as word from cells
    where cell is not null
),

answers as (
    select
        column_name,
        main.defect_word(word) is not null as is_defect_word,
        word in ('0', '1') or main.yes_or_no(word) is not null or is_defect_word as is_answer,
        main.is_unknown_label(word) as is_blank
    from words
)

select
    column_name,
    bool_or(is_answer) and bool_and(is_answer or is_blank) as is_yes_or_no,
    bool_or(is_defect_word) as has_defect_word
from answers
group by column_name;
