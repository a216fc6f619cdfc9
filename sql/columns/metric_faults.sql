-- `source` holds the rows of any number of datasets, each with "its dataset".
create macro metric_faults_by_dataset(source) as table
    with profile as (
        select "its dataset", main.column_hash(row_id, columns(* exclude ("its dataset")))
        from query_table(source)
        group by "its dataset"
    ),

    fingerprints as (
        select *, row_number() over () as place
        from profile
        unpivot (fingerprint for metric in (columns(* exclude ("its dataset"))))
    )

    select
        "its dataset",
        metric,
        gaps,
        is_constant,
        case when not is_constant then nullif(first(metric) over equal_metrics, metric) end
            as same_as
    from fingerprints
    inner join main.metric_ranges(source) using ("its dataset", metric)
    window equal_metrics as (
        partition by "its dataset", fingerprint order by main.keeping_order(metric, place)
    );

comment on macro table metric_faults_by_dataset is -- noqa: PRS
'Each metric of several datasets: its gaps, whether it is constant, and which other it repeats';
