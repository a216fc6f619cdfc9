-- Boetticher (2006), in Gray et al. (2011), section IV.A: keep each row once, with its number of
-- duplicates as one more metric. Duplicates are counted by metrics alone. Counted within each
-- label, the two rows of an inconsistent pair would differ in nothing but what their label gave.
create view boetticher_removed as
select * from removed
where reason <> 'inconsistent';

create view boetticher as
select
    modules.* exclude (defective),
    coalesce(twins.copies - 1, 0) as number_of_duplicates,
    modules.defective
from stage4_no_impossible_rows as modules
left join main.find_twins('stage4_no_impossible_rows') as twins using (row_id)
where twins.is_repeat is not true;

comment on view boetticher is 'Each row of stage 4 once, with how many others had its metrics';
comment on view boetticher_removed is 'Each row that is not in boetticher, and why';
