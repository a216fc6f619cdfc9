comment on table raw is 'Every column of the source, after row_id, which counts its rows from 1';
comment on view prepared is
'The metrics under their canonical names, and the label as `defective` (NULL if unknown)';
