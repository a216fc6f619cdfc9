-- Shepperd et al. (2013), as their published D' and D'' files have it. Unlike their description,
-- those keep modules with no code, and hold branches, calls and decisions to the number of lines.
create view shepperd_faults as
select * from main.shepperd_reasons('shepperd', 'prepared')
where rule <> 'has_code';

create view shepperd_sound_rows as
select * from prepared
where row_id not in (select row_id from shepperd_faults);

comment on view shepperd_faults is 'Each reason to keep a row out of D'', as published';
comment on view shepperd_sound_rows is 'The rows of D'', with every column';
