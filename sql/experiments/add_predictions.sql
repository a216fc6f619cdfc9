-- Before their results. A second dq may be running the same experiment, and have stored some.
insert into main.experiment_predictions by name
with numbered as (
    select $1 as experiment, * from new_rows
)

select *
from numbered
anti join main.experiment_results using (experiment, dataset, method, repeat);
