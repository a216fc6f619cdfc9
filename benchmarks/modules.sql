-- $1 NASA-like modules of 40 metrics. Seven rows in ten are distinct, about 1 % break each of
-- two rules, and a third have a gap from 0 / 0.
with modules as (
    select
        range + 1 as module,
        case when hash(range, 0) % 10 < 3 then hash(range, 1) % ($1 // 50 + 1) else range end
            as kind
    from range($1)
),

draws as (
    select
        module,
        kind,
        (4 + pow(hash(kind, 2) % 1000, 2) // 2000)::bigint as num_operators,
        (2 + pow(hash(kind, 3) % 1000, 2) // 3000)::bigint as num_operands,
        (hash(kind, 4) % 3 * (1 + hash(kind, 5) % 9))::bigint as decision_count,
        (decision_count * (2 + hash(kind, 6) % 3))::bigint as condition_count,
        list_transform(range(32), lambda i: (hash(kind, i + 100) % (5 + i * i * 3))::bigint) as n
    from modules
)

select
    module,
    num_operators,
    num_operands,
    num_operators + num_operands + (hash(kind, 7) % 100 = 0)::integer as halstead_length,
    1 + decision_count // 2 as cyclomatic_complexity,
    (hash(kind, 8) % 5)::bigint + 600 * (hash(kind, 9) % 100 = 0)::integer as call_pairs,
    decision_count,
    condition_count,
    round(condition_count / nullif(decision_count, 0), 2) as decision_density,
    1 as pathological_complexity,
    1 + num_operators // 3 + n[1] as loc_total,
    n[2] as a, n[3] as b, n[4] as c, n[5] as d, n[6] as e, n[7] as f, n[8] as g, n[9] as h,
    n[10] as i, n[11] as j, n[12] as k, n[13] as l, n[14] as m, n[15] as o, n[16] as p,
    n[17] as q, n[18] / 100 as r, n[19] / 100 as s, n[20] / 100 as t, n[21] / 100 as u,
    n[22] / 100 as v, n[23] / 100 as w, n[24] / 100 as x, n[25] / 100 as y, n[26] / 100 as z,
    n[27] / 100 as aa, n[28] / 100 as ab, n[29] / 100 as ac, n[30] / 100 as ad, n[31] / 100 as ae,
    (hash(kind, 10) % 900 < num_operators or hash(module, 11) % 500 = 0)::integer as error_count
from draws;
