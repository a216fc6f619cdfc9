-- A digest of `prepared` that ignores the order of rows, the names and order of columns, and
-- how numbers are written. MD5, unlike hash(), is the same in every version of DuckDB.
with row_cells as (
    select defective, [*columns(* exclude (row_id, defective))]::double[] as cells from prepared
),

row_digests as (
    select
        -- In hundredths, and in single precision because some copies were saved so.
        list_sum([round(100 * try_cast(cell as float)::double) for cell in cells]) as total,
        concat_ws(',', defective, list_count(cells), try_cast(total as bigint)) as digest
    from row_cells
)

select left(md5(sum(md5_number_lower(digest))::varchar), 16) as fingerprint
from row_digests;
