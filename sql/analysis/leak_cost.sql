-- Each measure of experiment $1 under plain and leak-free folds, paired by repeat.
with scores as (
    select dataset, method, repeat, measure, score
    from main.experiment_results
    unpivot include nulls (score for measure in (mcc, auc, f1, recall, precision))
    where experiment = $1
),

by_repeat as (
    select
        dataset,
        measure,
        repeat,
        max(score) filter (where method = 'plain_folds') as plain_score,
        max(score) filter (where method = 'shuffled_folds') as shuffled_score,
        max(score) filter (where method = 'leak_free_folds') as own_score,
        count(*) filter (where method = 'leak_free_folds') as runs
    from scores
    group by dataset, measure, repeat
),

-- Going forward, a learner without chance runs once.
paired as (
    select
        *,
        case
            when runs = 0 then max(own_score) over (partition by dataset, measure) else own_score
        end as leak_free_score,
        plain_score - leak_free_score as gap
    from by_repeat
)

-- Summed in a fixed order, so that the last digit does not depend on the threads.
select
    dataset,
    measure,
    avg(plain_score order by repeat) filter (where gap is not null) as plain,
    avg(leak_free_score order by repeat) filter (where gap is not null) as leak_free,
    plain - leak_free as difference,
    stddev_samp(gap order by repeat) as deviation,
    count(gap) as repeats,
    avg(shuffled_score - leak_free_score order by repeat) as from_time,
    is_synthetic
from paired
inner join main.experiment_datasets using (dataset)
where experiment = $1
group by dataset, measure, is_synthetic
order by dataset, list_position(['mcc', 'auc', 'f1', 'recall', 'precision'], measure);
