-- How the values of a label column become `defective`. A missing label is unknown, never clean.

create macro label_text(label) as
-- Python leaves b'true' behind when it saves the bytes that scipy reads from an ARFF file.
regexp_replace(lower(trim(label::varchar)), '^b?[''"](.*)[''"]$', '\1');

create macro is_unknown_label(label) as
label is null
or regexp_full_match(label_text(label), '\??|n/?a|nan|null|missing|unknown|unlabell?ed');

create macro defect_word(word) as
case
    when regexp_full_match(word, 'bug(gy)?|defect(ive)?|faulty?|(bug|defect|fault).?prone|fp')
        then true
    when regexp_full_match(word, 'clean|nfp|no[nt]?.?(bug|defect|fault).*|(bug|defect|fault).?free')
        then false
end;

create macro yes_or_no(word) as
case
    when regexp_full_match(word, 'true|t|yes|y|positive|pos') then true
    when regexp_full_match(word, 'false|f|no|n|negative|neg') then false
end;

-- Chosen by type, so that a numeric label pays nothing for the words.
create macro is_defective(label varchar) as coalesce(
    yes_or_no(label_text(label)),
    defect_word(label_text(label)),
    nullif(try_cast(label_text(label) as double), 'nan') >= 1
), -- noqa: PRS
(label) as label::double >= 1;

comment on macro label_text is 'A label in lower case, without padding or quotes';
comment on macro is_unknown_label is 'Whether a label says nothing about its module';
comment on macro defect_word is 'True for a word such as buggy, false for one such as clean';
comment on macro yes_or_no is 'True for a word such as yes, false for one such as no';
comment on macro is_defective is 'Whether a count is at least 1, or a word means defective';
