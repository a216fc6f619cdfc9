create macro named_rows(dataset, view_name) as table
    with names as (
        select row_id, module as "its name"
        from query_table('"' || dataset || '".modules')
    )

    select dataset as "its dataset", *
    from query_table('"' || dataset || '"."' || view_name || '"')
    inner join names using (row_id);

-- A module is unchanged between two datasets if it has the same name and the same `metrics` in
-- both. Its label has flipped if it is defective in one and clean in the other (Liu et al. 2021).
-- `source` holds the named_rows of any number of datasets.
create macro same_code(source, metrics) as table
    with codes as materialized (
        select
            "its dataset" as dataset,
            row_id,
            "its name" as module,
            defective,
            hash("its name", unpack(columns(metrics)::double)) as code
        from query_table(source)
        where "its name" is not null
    ),

    -- A name may recur within a dataset, as functions' names do.
    labels as (
        select
            dataset as related,
            code,
            bool_or(defective) as has_defective,
            bool_or(not defective) as has_clean
        from codes
        group by dataset, code
    )

    select
        dataset,
        row_id,
        module,
        defective,
        related,
        (defective and has_clean or not defective and has_defective) is true as is_flipped
    from codes
    inner join labels using (code)
    where dataset <> related;

create macro unchanged_modules(ours, theirs, metrics, view_name := 'prepared') as table
    with both_datasets as not materialized ( -- noqa: ST03
        select * from main.named_rows(ours, view_name)
        union all by name
        select * from main.named_rows(theirs, view_name)
    )

    select * exclude (dataset) from main.same_code('both_datasets', metrics)
    where dataset = ours;

comment on macro table named_rows is -- noqa: PRS
'A view of a dataset, with the names of the dataset and of each module';
comment on macro table same_code is 'As unchanged_modules, among several datasets at once';
comment on macro table unchanged_modules is
'The rows of one dataset with the same name and metrics in another, and whether the label flipped';
