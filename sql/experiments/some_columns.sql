-- Those of the columns $2 that the view $1 has.
select columns(lambda name: list_contains($2, name)) from query_table($1);
