-- Sampled metrics that give away the label, which is the column $label of `raw`. A copy rests on
-- one value, such as 0, in clean rows: a row where it has another is "marked".
with cell_counts as (
    select
        metric,
        count(*) filter (defective) as defective_rows,
        count(*) filter (not defective) as clean_rows
    from sampled_cells
    where defective is not null
    group by metric, cell
),

marks as (
    select
        metric,
        count(*) as different,
        sum(defective_rows) as defective,
        sum(clean_rows) as clean,
        defective - max_by(defective_rows, (clean_rows, -defective_rows)) as marked_defective,
        clean - max(clean_rows) as marked_clean
    from cell_counts
    group by metric
),

-- Noise added to every row leaves no value to rest on.
correlations as (
    select
        metric,
        abs(corr(cell, defective::integer)) between 0.92 and 1.01
        or abs(corr(cell, least(try_cast(label as double), 1e100))) between 0.97 and 1.01
            as is_correlated
    from sampled_cells
    inner join (select row_id, columns([$label]) as label from raw) as labels using (row_id)
    where label is not null
    group by metric
),

evidence as (
    select
        *,
        marked_defective / defective as recall,
        marked_clean / clean as false_alarms,
        prevalence * recall / (prevalence * recall + (1 - prevalence) * false_alarms) as purity,
        -- Above 1, random marks would fall so on some metric in under 1 of 1,000 such files.
        (
            main.log_choose(defective + clean, marked_defective + marked_clean)
            - main.log_choose(defective, marked_defective) - main.log_choose(clean, marked_clean)
        ) / ln(1000 * count(*) over ()) as surprise
    from marks
    inner join correlations using (metric)
    cross join (select avg(defective::integer) as prevalence from prepared) as whole_table
    where defective > 0 and clean > 0
)

-- Large modules are both unusual and defective, so honest metrics lean the same way. These limits
-- lie beyond every metric of the public collections.
select
    metric,
    case
        when is_correlated and least(defective, clean) >= 10 and false_alarms > 0 then 'noisy'
        when surprise <= 1 then null
        when recall = 1 and false_alarms = 0 then 'exact'
        when recall > 100 * false_alarms and purity >= 0.9 and marked_defective >= 8 then 'partial'
        when recall - false_alarms >= 0.7 and different <= 3 then 'noisy'
        when recall - false_alarms >= 0.55 and purity >= 0.5
            and (different <= 3 or false_alarms <= 0.1 or recall - false_alarms >= 0.82) and surprise > 1.5 then 'noisy'
    end as finding
from evidence
where finding is not null;
