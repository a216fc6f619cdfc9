-- What follows from the definitions of the change metrics of Kamei et al. (2013). The rules hold
-- whether or not lines and entropy are normalised.
create macro change_integrity(source) as table
    with changes as (
        select * from query_table(source)
        union all by name
        select
            null as ns, null as nd, null as nm, null as nf, null as entropy, null as la, null as ld,
            null as lt, null as fix, null as ndev, null as age, null as nuc, null as exp,
            null as rexp, null as sexp
        where false
    )

    select
        *,
        least(ns, nd, nm, nf, entropy, la, ld, lt, ndev, nuc, exp, rexp, sexp) < 0
            as breaks_not_negative,
        main.has_fraction([ns, nd, nm, nf]) as breaks_whole_counts,
        -- Kamei's files call the directories nm.
        greatest(ns, nd, nm) > nf as breaks_files_cover_directories,
        ns > coalesce(nd, nm) as breaks_directories_cover_subsystems,
        entropy > main.bits(nf) + 0.01 as breaks_entropy_bound,
        fix not in (0, 1) as breaks_fix_is_flag,
        -- These hold if experience counts commits, and the recent ones weigh 1 at most.
        greatest(rexp, sexp) > exp + 0.01 as breaks_experience_bound,
        -- Clocks that are wrong give the first, and merges and binary files the second.
        age < 0 as breaks_age_not_negative,
        la + ld = 0 as breaks_has_lines
    from changes;

comment on macro table change_integrity is -- noqa: PRS
'Each row of a view, and which rules of change metrics it breaks';
