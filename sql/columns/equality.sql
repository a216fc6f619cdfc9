-- What makes a metric constant, and two metrics equal, for queries on one dataset and on several.

-- Missing is a value of its own: 5, 5, NULL is not constant. `is_level` is whether the least
-- known value is also the greatest.
create macro has_one_value(is_level, known_cells, all_cells) as
coalesce(is_level, true) and known_cells in (0, all_cells);

-- As a double, so that 1 equals 1.0. From 2^53 on, those cannot tell whole numbers apart, so such a
-- number is first divided by the last prime below that.
create macro comparable(cell bigint) as (cell % 9007199254740881)::double, -- noqa: PRS
(cell) as cell::double;

create macro column_hash(row_id, cells) as bit_xor(hash(hash(row_id, main.comparable(cells))));

create macro keeping_order(metric, place) as row(metric <> 'loc_total', place);

comment on macro has_one_value is -- noqa: PRS
'Whether a metric is constant';
comment on macro comparable is 'A value in the form in which metrics are compared';
comment on macro column_hash is 'A digest that is the same for metrics that are equal in every row';
comment on macro keeping_order is 'Of equal metrics, the first in this order is the one to keep';
