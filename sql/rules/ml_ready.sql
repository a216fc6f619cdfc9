-- The rules are in macros/ml_ready_by_dataset.sql.
create view ml_ready as
with one_dataset as not materialized ( -- noqa: ST03
    select true as "its dataset", * from prepared
)

select * exclude ("its dataset") from main.ml_ready_by_dataset('one_dataset');

comment on view ml_ready is 'A row for each module, metric and class, and what makes it unfit';
