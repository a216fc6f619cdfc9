-- Stage 2: of metrics that are equal in every row, keep one.
create type stage2_column as enum (
    select column_name
    from main.column_names('stage1_no_constant_metrics')
    where column_name not in (
        select metric from main.repeated_metrics('stage1_no_constant_metrics')
    )
);

create view stage2_no_repeated_metrics as
select columns(enum_range(null::stage2_column)) from stage1_no_constant_metrics;

comment on type stage2_column is 'The columns that stage 2 keeps';
comment on view stage2_no_repeated_metrics is 'Stage 2: without metrics that repeat another';
