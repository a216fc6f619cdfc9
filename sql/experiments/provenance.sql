-- Where each of the datasets $1 came from, with the parts of its definitions, oldest first.
select
    dataset,
    source,
    sha256,
    coalesce(split_from, dataset) as ingested_as,
    coalesce(options, '{}') as options,
    layout,
    project,
    release_name,
    effort_sql,
    is_synthetic,
    is_edited,
    ingested_format,
    (
        select list(struct_pack(part, object_names, own_sql) order by rowid)
        from main.dq_definitions
        where schema_name = dataset
    ) as parts
from main.datasets
where list_contains($1, dataset);
