-- Sampled metrics that give the label away. A copy rests on one value (0, or missing) in clean
-- rows and leaves it in defective ones: call a row "marked" where it does.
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

evidence as (
    select
        *,
        marked_defective / defective as recall,
        marked_clean / clean as false_alarms,
        prevalence * recall / (prevalence * recall + (1 - prevalence) * false_alarms) as purity,
        -- Minus the logarithm of the chance that marks dealt at random would fall this way.
        main.log_choose(defective + clean, marked_defective + marked_clean)
        - main.log_choose(defective, marked_defective)
        - main.log_choose(clean, marked_clean) as surprise,
        ln(1000 * count(*) over ()) as beyond_chance
    from marks
    cross join (select avg(defective::integer) as prevalence from prepared) as whole_table
    inner join (
        select metric, abs(corr(cell, defective::integer)) as correlation
        from sampled_cells
        group by metric
    ) as correlations using (metric)
    where defective > 0 and clean > 0
)

select
    metric,
    case
        when recall = 1 and false_alarms = 0 and surprise > beyond_chance then 'exact'
        -- Large modules are both unusual and defective, so an honest rare metric also leans to
        -- the defective class. Only half of the surprise counts against it.
        when purity >= 0.98 and surprise / 2 > beyond_chance then 'partial'
        when
            recall - false_alarms >= 0.7 and (different <= 3 or purity >= 0.7)
            and surprise / 2 > beyond_chance then 'noisy'
        when correlation between 0.92 and 1.01 and least(defective, clean) >= 10 then 'noisy'
    end as finding
from evidence
where finding is not null;
