create macro rows_with_gaps(source) as table
    select row_id from query_table(source)
    except all
    select row_id from query_table(source)
    where columns(* exclude (defective)) is not null;

comment on macro table rows_with_gaps is -- noqa: PRS
'The rows of a view that lack a metric';
