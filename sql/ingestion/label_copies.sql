-- Sampled metrics that give the label away. A copy rests on one value, such as 0, in clean rows:
-- a row where it has another is "marked". Large modules are both unusual and defective, so honest
-- metrics lean the same way. The limits here lie beyond every metric of the public collections.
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
        count(*) <= 3 as is_flag,
        sum(defective_rows) as defective,
        sum(clean_rows) as clean,
        defective - max_by(defective_rows, (clean_rows, -defective_rows)) as marked_defective,
        clean - max(clean_rows) as marked_clean
    from cell_counts
    group by metric
),

whole_table as (
    select avg(defective::integer) as prevalence from prepared
),

evidence as (
    select
        *,
        marked_defective / defective as recall,
        marked_clean / clean as false_alarms,
        recall - false_alarms as separation,
        prevalence * recall / (prevalence * recall + (1 - prevalence) * false_alarms) as purity,
        -- Above 1, random marks would fall so on some metric in under 1 of 1,000 such files.
        (
            main.log_choose(defective + clean, marked_defective + marked_clean)
            - main.log_choose(defective, marked_defective) - main.log_choose(clean, marked_clean)
        ) / ln(1000 * count(*) over ()) as surprise
    from marks
    cross join whole_table
    where defective > 0 and clean > 0
)

select
    metric,
    case
        when separation = 1 then 'exact'
        when recall > 100 * false_alarms and purity >= 0.9 and marked_defective >= 8 then 'partial'
        when is_flag and separation >= 0.7 then 'noisy'
        when surprise < 1.5 or purity < 0.5 or separation < 0.55 then null
        when is_flag or false_alarms <= 0.1 or separation >= 0.82 then 'noisy'
    end as finding
from evidence
where surprise > 1 and finding is not null;
