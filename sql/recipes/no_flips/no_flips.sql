-- Stage 4, less each row whose code has the other label in an earlier release. A conflict with a
-- later release removes nothing: its labels would pick the rows of the model that it is to test.
-- A view cannot read whichever datasets are related, so `dq clean` stores the rows first.
create type no_flips_dataset as enum (select current_schema());

create view no_flips_removed as
with stored as (
    select any_value(row_ids) as row_ids
    from main.flipped_rows
    where
        dataset = enum_first(null::no_flips_dataset)
        and data_version = main.releases_version(enum_first(null::no_flips_dataset))
),

flipped as (
    select
        unnest(coalesce(
            row_ids, error('The releases have changed. Run: dq clean --recipe no_flips')
        )) as row_id
    from stored
)

select row_id, stage, reason from removed
where stage = 4
union all
select row_id, 5 as stage, 'flipped' as reason from flipped
where row_id not in (select row_id from impossible_rows);

create view no_flips as
select * from stage4_no_impossible_rows
where row_id not in (select row_id from no_flips_removed);

comment on type no_flips_dataset is 'The name of this dataset, for no_flips_removed';
comment on view no_flips is 'Stage 4, without rows whose label differs from an earlier release''s';
comment on view no_flips_removed is 'Each row that is not in no_flips, and why';
