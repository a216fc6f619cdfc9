-- Stage 3: decision density is conditions over decisions, and is missing where that was 0 / 0.
-- Those gaps become 0. Any other gap stays NULL.
create view prepared_filled as
with modules as (
    -- Not from stage 2, which drops decision_count if it is constant or repeats another metric.
    select * from prepared
    union all by name
    select null as decision_density, null as decision_count
    where false
)

select
    * replace (
        coalesce(decision_density, case when decision_count = 0 then 0 end) as decision_density
    )
from modules;

create view stage3_gaps_filled as
select columns(enum_range(null::stage2_column)) from prepared_filled;

comment on view prepared_filled is 'Stage 3''s fill on every metric, dropped or not';
comment on view stage3_gaps_filled is 'Stage 3: with 0 for each ratio that is missing for 0 / 0';
