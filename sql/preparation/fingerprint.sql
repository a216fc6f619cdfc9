-- A digest of `prepared` that ignores the order of rows, the names and order of columns, and
-- how numbers are written. MD5, unlike hash(), is the same in every version of DuckDB.
with hundredths as (
    -- Some copies were saved in single precision.
    select defective, [*columns(* exclude (row_id, defective))]::double[] as cells from prepared
),

row_totals as (
    select
        defective,
        list_count(cells) as filled,
        list_sum([round(100 * try_cast(cell as float)::double) for cell in cells]) as total
    from hundredths
)

select left(md5(sum(
    md5_number_lower(concat_ws(',', defective, filled, try_cast(total as bigint)))
)::varchar), 16) as fingerprint
from row_totals;
