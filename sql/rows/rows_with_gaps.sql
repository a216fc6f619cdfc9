create macro rows_with_gaps(source) as table
    with gaps as (
        select row_id as "its row", columns(* exclude (defective)) is null from query_table(source)
    )

    select "its row" as row_id from gaps
    where greatest(*columns(* exclude ("its row")));

comment on macro table rows_with_gaps is -- noqa: PRS
'The rows of a view that lack a metric';
