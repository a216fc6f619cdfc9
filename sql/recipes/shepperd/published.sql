-- Shepperd et al. (2013), as their published D' and D'' files have it. Unlike their description,
-- those keep modules with no code, and hold branches, calls and decisions to the number of lines.
create view shepperd_faults as
select * from main.shepperd_reasons('shepperd', 'prepared')
where rule <> 'has_code';

create view shepperd_sound_rows as
select * from prepared
where row_id not in (select row_id from shepperd_faults);

create type shepperd_column as enum (
    select column_name from main.informative_columns('shepperd_sound_rows')
);

create view shepperd_d1 as
select columns(enum_range(null::shepperd_column)) from shepperd_sound_rows;

create view shepperd_removed as
select * from main.shepperd_removals('shepperd_faults', 'shepperd_d1');

create view shepperd_d2 as
select * from shepperd_d1
where row_id not in (select row_id from shepperd_removed);

comment on view shepperd_faults is 'Each reason to keep a row out of D'', as published';
comment on view shepperd_sound_rows is 'The rows of D'', with every column';
comment on type shepperd_column is 'The columns of D''';
comment on view shepperd_d1 is 'D'': no faulty row, and no constant or repeated metric';
comment on view shepperd_d2 is 'D'''': D'' without repeated and inconsistent rows';
comment on view shepperd_removed is 'Each row that is not in D'''', and why';
