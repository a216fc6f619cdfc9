-- Shepperd et al. (2013), as their paper describes it. The recipe `shepperd` gives their files.
create view shepperd_described_faults as
select * from main.shepperd_reasons('shepperd', 'prepared')
where rule <> 'lines_cover_counts';

create view shepperd_described_sound_rows as
select * from prepared
where row_id not in (select row_id from shepperd_described_faults);

comment on view shepperd_described_faults is 'Each reason to keep a row out of D'', as described';
comment on view shepperd_described_sound_rows is 'The rows of D'', with every column';
