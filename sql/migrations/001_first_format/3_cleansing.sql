create table cleansing_summary (
    dataset varchar not null,
    metrics bigint not null,
    "rows" bigint not null,
    defective bigint,
    constant_metrics bigint not null,
    repeated_metrics bigint not null,
    missing_filled bigint not null,
    missing_left bigint not null,
    halstead_violations bigint,
    mccabe_violations bigint,
    call_pair_violations bigint,
    stage4_removed bigint not null,
    repeated_rows bigint not null,
    inconsistent_rows bigint not null,
    clean_metrics bigint not null,
    clean_rows bigint not null,
    clean_defective bigint,
    values_removed_percent double
);
comment on table cleansing_summary is
'One row per dataset: counts at each stage of Gray et al. A skipped rule''s count is NULL';

create table fold_settings (
    dataset varchar not null,
    view_name varchar not null,
    folds integer not null,
    repeats integer not null,
    seed bigint not null
);
comment on table fold_settings is 'How the folds table of each dataset was made';
