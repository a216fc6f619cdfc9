create type shepperd_column as enum (
    select column_name from main.informative_columns('shepperd_sound_rows')
);

create view shepperd_d1 as
select columns(enum_range(null::shepperd_column)) from shepperd_sound_rows;

create view shepperd_d2 as
select * from shepperd_d1
where row_id not in (
    select row_id from main.find_twins('shepperd_d1')
    where is_repeat or is_inconsistent
);

create view shepperd_removed as
select row_id, min(stage) as stage, string_agg(reason, ', ' order by stage, reason) as reason
from shepperd_faults
group by row_id
union all
select row_id, 4 as stage, reason from main.find_twins('shepperd_d1')
where is_repeat or is_inconsistent
order by row_id;

comment on type shepperd_column is 'The columns of D''';
comment on view shepperd_d1 is 'D'': no faulty row, and no constant or repeated metric';
comment on view shepperd_d2 is 'D'''': D'' without repeated and inconsistent rows';
comment on view shepperd_removed is 'Each row that is not in D'''', and why';
