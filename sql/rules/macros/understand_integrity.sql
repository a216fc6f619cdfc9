-- What follows from the definitions of the metrics of SciTools Understand.
create macro understand_integrity(source) as table
    with modules as (
        select * from query_table(source)
        union all by name
        select
            null as countline, null as countlinecode, null as countlineblank,
            null as countlinecomment, null as countlinecodeexe, null as countlinecodedecl,
            null as countstmt, null as countstmtexe, null as countstmtdecl, null as avgline,
            null as avglinecode, null as avgcyclomatic, null as maxcyclomatic,
            null as sumcyclomatic, null as sumcyclomaticstrict, null as sumcyclomaticmodified,
            null as sumessential, null as countdeclmethod, null as countdeclmethodpublic,
            null as countdeclmethodprotected, null as countdeclmethodprivate,
            null as percentlackofcohesion, null as ratiocommenttocode
        where false
    )

    select
        *,
        -- A line can be both code and comment, but a blank one is neither.
        countline < greatest(countlinecode, countlinecomment) + coalesce(countlineblank, 0)
            as breaks_lines_cover_kinds,
        countlinecode < greatest(countlinecodeexe, countlinecodedecl) as breaks_code_covers_kinds,
        countstmt < greatest(countstmtexe, countstmtdecl) as breaks_statements_cover_kinds,
        avgline < avglinecode as breaks_mean_lines,
        avgcyclomatic > maxcyclomatic as breaks_mean_complexity,
        maxcyclomatic > sumcyclomatic as breaks_total_complexity,
        -- Modified counts a switch once, strict adds && and ||, and essential drops what is tidy.
        greatest(sumcyclomaticmodified, sumessential) > sumcyclomatic as breaks_lesser_complexity,
        sumcyclomaticstrict < sumcyclomatic as breaks_strict_complexity,
        countdeclmethodpublic + countdeclmethodprotected + countdeclmethodprivate > countdeclmethod
            as breaks_methods_cover_kinds,
        percentlackofcohesion not between 0 and 100 as breaks_cohesion_range,
        -- The ratio has two decimals.
        abs(ratiocommenttocode - countlinecomment / nullif(countlinecode, 0)) > 0.011
            as breaks_comment_ratio,
        countlinecode = 0 as breaks_has_code
    from modules;

comment on macro table understand_integrity is -- noqa: PRS
'Each row of a view, and which rules of Understand''s metrics it breaks';
