-- What keeps a table from being fit to learn from. Some rules are about modules, some about
-- metrics and one about classes, so the result has a row for each; a rule is NULL on the others.
-- `source` holds the rows of any number of datasets, each with "its dataset".
create macro ml_ready_by_dataset(source) as table
    with row_labels as not materialized (
        select "its dataset", row_id, defective from query_table(source)
    ),

    of_modules as (
        select
            "its dataset",
            row_id,
            row_id in (select row_id from main.rows_with_gaps(source)) as has_gap,
            row_labels.defective is null as is_unlabelled_row,
            twins.is_repeat is true as is_repeated_row,
            case when row_labels.defective is not null then twins.is_inconsistent is true end
                as is_inconsistent_row
        from row_labels
        left join main.twins(source) as twins using (row_id)
    ),

    of_metrics as (
        select
            "its dataset",
            metric,
            is_constant as is_constant_metric,
            same_as,
            same_as is not null as is_repeated_metric
        from main.metric_faults_by_dataset(source)
    ),

    class_sizes as (
        select
            "its dataset",
            unnest(['defective', 'clean']) as class,
            unnest([count_if(defective is true), count_if(defective is false)]::bigint[])
                as class_rows,
            count(defective) as labelled_rows
        from row_labels
        group by "its dataset"
    ),

    -- With fewer than ten rows, a class is missing from some test fold of a 10-fold
    -- cross-validation.
    of_classes as (
        select
            * exclude (labelled_rows),
            case when labelled_rows > 0 then class_rows < 10 end as is_rare_class
        from class_sizes
    )

    select * from of_modules
    union all by name
    select * from of_metrics
    union all by name
    select * from of_classes;

comment on macro table ml_ready_by_dataset is -- noqa: PRS
'As the view ml_ready, for several datasets';
