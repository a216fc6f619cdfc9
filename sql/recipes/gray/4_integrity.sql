-- Stage 4: remove rows that cannot be true. Each `breaks_` column of nasa_integrity is a rule;
-- see rules/gray_rules.sql and rules/nasa_integrity.sql.
create view impossible_rows as
select row_id, reason from main.find_broken_rules('nasa_integrity');

create view stage4_no_impossible_rows as
select *
from stage3_gaps_filled
where row_id not in (select row_id from impossible_rows);

comment on view impossible_rows is 'Each row that stage 4 removes, with each rule that it breaks';
comment on view stage4_no_impossible_rows is 'Stage 4: without rows that break an integrity rule';
