create table code_samples (
    dataset varchar not null,
    sampled_rows bigint not null,
    distinct_rows bigint,
    metrics varchar[],
    shapes varchar[],
    modules struct(place bigint, name varchar, size double, cells double[])[]
);
comment on table code_samples is 'The largest modules of each dataset, for related_datasets';
comment on column code_samples.shapes is 'The distribution of each metric, in any unit';
comment on column code_samples.modules is 'Their names, and their metrics in each one''s own unit';
