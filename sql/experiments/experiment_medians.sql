create view experiment_medians as
select
    experiment,
    dataset,
    method,
    median(columns(* exclude (
        experiment, dataset, method, repeat, pool_rows, overlap_rows, held_out_rows
    ))),
    count(*) as repeats,
    max(pool_rows) as pool_rows,
    max(overlap_rows) as overlap_rows,
    max(held_out_rows) as held_out_rows
from main.experiment_results
group by experiment, dataset, method;

comment on view experiment_medians is 'The median over repeats of each count and measure';
