-- A second dq may be running the same experiment, and have stored some of these.
insert into main.experiment_results by name
with numbered as (
    select $1 as experiment, * from new_rows
)

select *
from numbered
anti join main.experiment_results using (experiment, dataset, method, repeat);
