-- `source` holds the rows of any number of datasets, each with "its dataset".
create macro metric_ranges(source) as table
    -- Bare aggregates, materialized: with more, planning takes the square of the number of metrics.
    with profile as materialized (
        select
            "its dataset",
            count(*) as "its rows",
            {
                'known': count(columns(* exclude ("its dataset"))),
                'low': min(columns(* exclude ("its dataset"))),
                'high': max(columns(* exclude ("its dataset"))),
                'is_level': min(columns(* exclude ("its dataset")))
                = max(columns(* exclude ("its dataset")))
            }
        from (select * exclude (defective) from query_table(source)) as cells
        group by "its dataset"
    ),

    facts as (
        select "its dataset", "its metric" as metric, "its rows", unnest("its facts")
        from profile
        unpivot ("its facts" for "its metric" in (columns(* exclude ("its dataset", "its rows"))))
    )

    select
        "its dataset",
        metric,
        "its rows" - known as gaps,
        main.has_one_value(is_level, known, "its rows") as is_constant,
        greatest(high::double, -low::double) as largest
    from facts
    where metric <> 'row_id';

comment on macro table metric_ranges is -- noqa: PRS
'Each metric of several datasets: its gaps, its largest magnitude and whether it is constant';
