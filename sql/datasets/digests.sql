-- The checksums of the tables $2 and $3, and the digest that the dataset $1's `prepared` first had.
select
    (select checksum from main.row_checksum($2)) as of_raw,
    (select checksum from main.row_checksum($3)) as of_prepared,
    max(first_prepared) as first_prepared
from main.datasets
where dataset = $1;
