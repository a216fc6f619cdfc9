-- What holds whatever the metrics are. Like a rule view, but a macro: it costs a dataset nothing.
create macro any_metric(source) as table
    with modules as (
        -- The blank stands in where no metric is named like a count.
        select *, null::double as "count of nothing" from query_table(source)
    ),

    extremes as (
        select
            * exclude ("count of nothing"),
            least(*columns(* exclude (row_id, defective))) as "its least",
            greatest(*columns(* exclude (row_id, defective))) as "its most",
            least(*columns('^(count([^e].*)?|num(ber)?(_|of).*|.*(_count|qty)|[nsl]?loc|lines)$'))
                as "its least count"
        from modules
    )

    select
        * exclude ("its least", "its most", "its least count"),
        isinf("its least") or isinf("its most") as breaks_finite,
        "its least count" < 0 as breaks_counts_not_negative,
        -- A difference or a z-score may be negative, but so is a tool's code for "no value".
        "its least" < 0 as breaks_not_negative,
        "its least" = 0 and "its most" = 0 as breaks_measured,
        -- Where a count overflows, tools write the most that they can.
        "its most" in (999999999, 2147483647, 4294967295) as breaks_not_capped
    from extremes;

comment on macro table any_metric is -- noqa: PRS
'Each row of a view, and which of the rules for any metric it breaks';
