-- Shepperd et al. (2013), as their paper describes it. The recipe `shepperd` gives their files.
create view shepperd_described_faults as
select * from main.shepperd_reasons('shepperd', 'prepared')
where rule <> 'lines_cover_counts';

create view shepperd_described_sound_rows as
select * from prepared
where row_id not in (select row_id from shepperd_described_faults);

create type shepperd_described_column as enum (
    select column_name from main.informative_columns('shepperd_described_sound_rows')
);

create view shepperd_described_d1 as
select columns(enum_range(null::shepperd_described_column)) from shepperd_described_sound_rows;

create view shepperd_described_removed as
select * from main.shepperd_removals('shepperd_described_faults', 'shepperd_described_d1');

create view shepperd_described_d2 as
select * from shepperd_described_d1
where row_id not in (select row_id from shepperd_described_removed);

comment on view shepperd_described_faults is 'Each reason to keep a row out of D'', as described';
comment on view shepperd_described_sound_rows is 'The rows of D'', with every column';
comment on type shepperd_described_column is 'The columns of D''';
comment on view shepperd_described_d1 is 'D'': no faulty row, and no constant or repeated metric';
comment on view shepperd_described_d2 is 'D'''': D'' without repeated and inconsistent rows';
comment on view shepperd_described_removed is 'Each row that is not in D'''', and why';
