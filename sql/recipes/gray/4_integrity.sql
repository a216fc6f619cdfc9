-- Stage 4: remove rows that cannot be true. The rules are in rules/2_nasa_integrity.sql.
create view stage4_no_impossible_rows as
select *
from stage3_gaps_filled
where row_id not in (
    select row_id
    from nasa_integrity
    where breaks_halstead_length or breaks_mccabe_bound or breaks_call_pair_bound
);

comment on view stage4_no_impossible_rows is 'Stage 4: without rows that break an integrity rule';
