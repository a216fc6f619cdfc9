-- Sampled metrics that are 0 in every clean row, like a column for each issue. None are given if
-- sparse metrics could mark the defective rows by chance.
with mark_counts as (
    select
        metric,
        count(*) filter (defective) as defective_rows,
        count(*) as labelled_rows,
        count(*) filter (cell <> 0) as marks,
        count(*) filter (cell <> 0 and not defective) as clean_marks
    from sampled_cells
    where defective is not null
    group by metric
),

chances as (
    select
        *,
        -- The marks that would be expected in such columns, were the labels shuffled.
        sum(case
            when marks <= defective_rows then marks * exp(
                main.log_choose(defective_rows, marks) - main.log_choose(labelled_rows, marks)
            )
        end) over () as lucky_marks,
        main.log_choose(labelled_rows, defective_rows) / ln(1000 * count(*) over ()) as surprise
    from mark_counts
)

select metric, 'term' as finding
from chances
where clean_marks = 0 and surprise > 1 and lucky_marks < 0.75 * defective_rows;
