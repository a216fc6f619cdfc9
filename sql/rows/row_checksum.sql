create macro row_checksum(source) as table
    select count(*) || '-' || coalesce(bit_xor(hash(hash(*columns(*)))), 0) as checksum
    from query_table(source);

comment on macro table row_checksum is -- noqa: PRS
'A digest of all rows of a table';
