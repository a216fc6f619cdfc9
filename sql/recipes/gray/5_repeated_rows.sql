-- Stage 5: keep the first of rows equal in metrics and label; then remove every row whose
-- metrics occur with both labels. `find_twins` is in rows/twins.sql.
create view stage5_no_repeated_rows as
select *
from stage4_no_impossible_rows
where row_id not in (
    select row_id from main.find_twins('stage4_no_impossible_rows')
    where is_repeat or is_inconsistent
);

create view clean as
select * from stage5_no_repeated_rows;

comment on view stage5_no_repeated_rows is 'Stage 5: without repeated and inconsistent rows';
comment on view clean is 'The result of the five stages of Gray et al. (2011)';
