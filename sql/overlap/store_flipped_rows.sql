-- The datasets $1 have the flipped rows $2.
insert into main.flipped_rows
select dataset, row_ids, main.releases_version(flipped.dataset)
from (select unnest($1) as dataset, unnest($2::bigint[][]) as row_ids) as flipped;
