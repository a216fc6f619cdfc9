-- A module is unchanged between two datasets if it has the same name and the same metrics in both.
-- Its label has flipped if it is defective in one and clean in the other (Liu et al. 2021).
--
-- `modules` has dataset, row_id, module, defective and a list of `cells`. `comparisons` has dataset
-- and related, the places of the metrics to compare in `our_cells` and `their_cells`, and a
-- `reading` that is the same wherever those metrics are.
create macro same_code(modules, comparisons) as table
    with compared as materialized (
        select * from query_table(comparisons)
    ),

    readings as (
        select dataset, reading, our_cells as places from compared
        union
        select related, reading, their_cells from compared
    ),

    codes as materialized (
        select
            dataset, reading, row_id, module, defective,
            hash(module, list_select(cells, places)) as code
        from query_table(modules)
        inner join readings using (dataset)
        where module is not null
    ),

    -- A name may recur within a dataset, as functions' names do.
    labels as (
        select
            dataset as related,
            reading,
            code,
            bool_or(defective) as has_defective,
            bool_or(not defective) as has_clean
        from codes
        group by dataset, reading, code
    )

    select
        compared.* exclude (reading, our_cells, their_cells),
        row_id,
        module,
        defective,
        (defective and has_clean or not defective and has_defective) is true as is_flipped
    from compared
    inner join codes using (dataset, reading)
    inner join labels using (related, reading, code);

create macro named_rows(dataset, view_name) as table
    with names as (
        select row_id, module as "its name"
        from query_table('"' || dataset || '".modules')
    )

    select dataset as "its dataset", *
    from query_table('"' || dataset || '"."' || view_name || '"')
    inner join names using (row_id);

create macro unchanged_modules(ours, theirs, metrics, view_name := 'prepared') as table
    with both_datasets as (
        select * from main.named_rows(ours, view_name)
        union all by name
        select * from main.named_rows(theirs, view_name)
    ),

    their_modules as not materialized ( -- noqa: ST03
        select
            "its dataset" as dataset,
            row_id,
            "its name" as module,
            defective,
            list_value(unpack(columns(metrics)::double)) as cells
        from both_datasets
    ),

    one_pair as ( -- noqa: ST03
        select
            ours as dataset,
            theirs as related,
            1 as reading,
            range(1, len(cells) + 1) as our_cells,
            our_cells as their_cells
        from their_modules
        limit 1 -- noqa: AM09
    )

    select row_id, module, defective, related, is_flipped
    from main.same_code('their_modules', 'one_pair')
    where dataset <> related;

comment on macro table named_rows is -- noqa: PRS
'A view of a dataset, with the names of the dataset and of each module';
comment on macro table same_code is 'As unchanged_modules, for many pairs of datasets at once';
comment on macro table unchanged_modules is
'The rows of one dataset with the same name and metrics in another, and whether the label flipped';
