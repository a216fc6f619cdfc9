-- `source` names any view of `row_id`, metrics and `defective`, such as 'cm1.prepared'.
-- Each macro aggregates first and unpivots the one row: unpivoting the data is far too slow.

create macro constant_metrics(source) as table
    with profile as (
        select main.has_one_value(min(columns(*)) = max(columns(*)), count(columns(*)), count(*))
        from query_table(source)
    )

    select metric
    from profile
    unpivot (is_constant for metric in (columns(*)))
    where is_constant and metric not in ('row_id', 'defective');

create macro repeated_metrics(source) as table
    with profile as (
        -- Naming each column twice here would make planning take the square of their number.
        select main.column_hash(row_id, columns(*)) from query_table(source)
    ),

    fingerprints as (
        select *, row_number() over () as column_number
        from profile
        unpivot (fingerprint for metric in (columns(*)))
        where metric not in ('row_id', 'defective')
    ),

    equal_metrics as (
        select
            unnest(list(metric)) as metric,
            min_by(fingerprints.metric, main.keeping_order(fingerprints.metric, column_number))
                as same_as
        from fingerprints
        group by fingerprint
    )

    select * from equal_metrics
    where metric <> same_as;

create macro metric_gaps(source) as table
    with profile as (
        select count(*) - count(columns(*)) from query_table(source)
    )

    select metric, gaps
    from profile
    unpivot (gaps for metric in (columns(*)))
    where metric not in ('row_id', 'defective');

create macro column_names(source) as table
    -- A 1.5 shell does not put `source` into a `describe`.
    with described as not materialized ( -- noqa: ST03
        select * from query_table(source)
    )

    select column_name from (describe select * from described) as names; -- noqa: PRS

create macro informative_columns(source) as table
    -- The source may be dear to plan and to read, and is needed three times.
    with held as materialized ( -- noqa: ST03
        select * from query_table(source)
    )

    select column_name from main.column_names('held')
    where column_name not in (
        select metric from main.constant_metrics('held')
        union
        select metric from main.repeated_metrics('held')
    );

comment on macro table constant_metrics is -- noqa: PRS
'The metrics of a view that have one value';
comment on macro table repeated_metrics is
'The metrics of a view that equal another, which is loc_total if it can be, else the first';
comment on macro table metric_gaps is 'Each metric of a view, with its number of missing values';
comment on macro table column_names is 'The names of the columns of a view';
comment on macro table informative_columns is 'The columns that are not constant or repeated';
