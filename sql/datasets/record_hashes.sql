-- $1 is the dataset and $2 the checksum of its raw table. The roles of its columns decide what
-- `prepared` makes of those rows, so they are part of the data hash.
update main.datasets
set
    checksum = $2,
    data_hash = left(sha256(concat_ws('|', $2, label, positive, size, (
        select string_agg(concat_ws(':', column_name, role, metric), ',' order by column_number)
        from main.column_roles
        where dataset = $1
    ))), 16)
where dataset = $1;
