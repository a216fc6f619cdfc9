-- Stage 1 of Gray et al. (2011): a metric with one value tells no two modules apart.
-- A view cannot choose its columns by a query, so an enum holds the names to keep. For datasets
-- without NASA's metrics, datasets/metric_fates.sql fills this enum and stage 2's, many at a time.
create type stage1_column as enum (
    select column_name
    from main.column_names('prepared')
    where column_name not in (select metric from main.constant_metrics('prepared'))
);

create view stage1_no_constant_metrics as
select columns(enum_range(null::stage1_column)) from prepared;

comment on type stage1_column is 'The columns that stage 1 keeps';
comment on view stage1_no_constant_metrics is 'Stage 1: prepared without its constant metrics';
