-- What follows from the definitions of the class metrics of Chidamber and Kemerer, and of those
-- that the ckjm tool adds to them.
create view ck_integrity as
with classes as (
    select * from prepared
    union all by name
    select
        null as wmc, null as dit, null as noc, null as cbo, null as rfc, null as lcom, null as ca,
        null as ce, null as npm, null as lcom3, null as loc, null as dam, null as moa, null as mfa,
        null as cam, null as ic, null as cbm, null as amc, null as max_cc, null as avg_cc
    where false
)

select
    *,
    least(
        wmc, dit, noc, cbo, rfc, lcom, ca, ce, npm, lcom3, loc, dam, moa, mfa, cam, ic, cbm, amc,
        max_cc, avg_cc
    ) < 0 as breaks_not_negative,
    main.has_fraction([wmc, dit, noc, cbo, rfc, ca, ce, npm, loc, moa, ic, cbm, max_cc])
        as breaks_whole_counts,
    greatest(dam, mfa, cam) > 1 as breaks_ratio_range,
    lcom3 > 2 as breaks_lcom3_range,
    npm > wmc as breaks_public_methods,
    avg_cc > max_cc as breaks_mean_complexity,
    ic > dit as breaks_coupled_ancestors,
    ic > cbm as breaks_coupled_methods,
    -- These hold if cbo counts the union of the classes that ca and ce count. Some tools differ.
    cbo < greatest(ca, ce) as breaks_coupling_floor,
    cbo > ca + ce as breaks_coupling_ceiling,
    -- These hold if each method weighs 1 in wmc and lcom counts pairs. Some tools differ.
    rfc < wmc as breaks_response_set,
    lcom > wmc * (wmc - 1) / 2 as breaks_method_pairs,
    -- Real code can give these, but they more often mean that a class was not measured.
    loc = 0 as breaks_has_code,
    dit = 0 as breaks_has_ancestor
from classes;

comment on view ck_integrity is 'Each row of prepared, and which rules of class metrics it breaks';
