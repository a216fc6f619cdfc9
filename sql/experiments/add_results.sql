-- A second dq may be running the same experiment, and have stored some of these.
insert into main.experiment_results by name
select $1 as experiment, *
from "dq rows"
anti join (select * from main.experiment_results where experiment = $1)
    using (dataset, method, repeat);
