alter table datasets add column first_prepared varchar;
comment on column datasets.first_prepared is
'A digest of prepared and of the columns of raw, as dq first saw them';
