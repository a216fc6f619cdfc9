-- Gray et al. (2011), section IV.A: of an inconsistent pair, keep the row of the rare class.
create view keep_defective_removed as
select * from removed
where not (reason = 'inconsistent' and row_id in (
    select row_id from prepared
    where defective
));

create view keep_defective as
select * from stage4_no_impossible_rows
where row_id not in (select row_id from keep_defective_removed);

comment on view keep_defective is 'As clean, but an inconsistent pair keeps its defective row';
comment on view keep_defective_removed is 'Each row that is not in keep_defective, and why';
