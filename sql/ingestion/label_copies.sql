-- Sampled metrics that give the label away. A copy rests on one value, such as 0, in clean rows:
-- a row where it has another is "marked". Large modules are both unusual and defective, so honest
-- metrics lean the same way. Of the public collections, none has a separation over 0.79, and no
-- flag one over 0.43.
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

evidence as (
    select
        *,
        marked_clean / clean as false_alarms,
        marked_defective / defective - false_alarms as separation,
        -- Above 1, random marks would fall so on some metric in under 1 of 1,000 such files.
        (
            main.log_choose(defective + clean, marked_defective + marked_clean)
            - main.log_choose(defective, marked_defective) - main.log_choose(clean, marked_clean)
        ) / ln(1000 * count(*) over ()) as surprise
    from marks
    where defective > 0 and clean > 0
)

select
    metric,
    case
        when separation = 1 then 'exact'
        when surprise < 1.5 then null
        when separation >= 0.75 and (is_flag or false_alarms <= 0.01) then 'near'
        when separation >= 0.85 and false_alarms <= 0.1 then 'near'
    end as finding
from evidence
where surprise > 1 and finding is not null;
