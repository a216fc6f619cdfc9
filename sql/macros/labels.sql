-- How the values of a label column become `defective`. A missing label is unknown, never clean.

create macro label_text(label) as
-- Python leaves b'true' behind when it saves the bytes that scipy reads from an ARFF file.
regexp_replace(lower(trim(label::varchar)), '^b?[''"](.*)[''"]$', '\1');
comment on macro label_text is 'A label in lower case, without padding or quotes';

create macro is_unknown_label(label) as
label is null
or regexp_full_match(label_text(label), '\??|n/?a|nan|null|missing|unknown|unlabell?ed');
comment on macro is_unknown_label is 'Whether a label says nothing about its module';

create macro defect_word(word) as
case
    when regexp_full_match(word, 'bug(gy)?|defect(ive)?|faulty?|(bug|defect|fault).?prone|fp')
        then true
    when regexp_full_match(word, 'clean|nfp|no[nt]?.?(bug|defect|fault).*|(bug|defect|fault).?free')
        then false
end;
comment on macro defect_word is 'True for a word such as buggy, false for one such as clean';

create macro yes_or_no(word) as
case
    when regexp_full_match(word, 'true|t|yes|y|positive|pos') then true
    when regexp_full_match(word, 'false|f|no|n|negative|neg') then false
end;
comment on macro yes_or_no is 'True for a word such as yes, false for one such as no';

-- Chosen by type, so that a numeric label pays nothing for the words.
create macro is_defective(label varchar) as coalesce(
    yes_or_no(label_text(label)),
    defect_word(label_text(label)),
    nullif(try_cast(label_text(label) as double), 'nan') >= 1
),
(label) as label::double >= 1;
comment on macro is_defective is 'Whether a count is at least 1, or a word means defective';

create macro is_mdp_defective(error_count) as
error_count is not null and is_defective(error_count);
comment on macro is_mdp_defective is 'As is_defective, but the MDP leaves a count of 0 blank';

create macro is_over(label, positive) as
case
    when positive like '>=%' then try_cast(label as double) >= try_cast(positive[3:] as double)
    else try_cast(label as double) > try_cast(positive[2:] as double)
end;
comment on macro is_over is 'Whether a label meets a limit such as `>2` or `>=2`';

create macro is_positive(label, positive) as
case
    when typeof(label) = 'VARCHAR' and is_unknown_label(label) then null
    when positive like '>%' then is_over(label, positive)
    when typeof(label) in ('BIGINT', 'DOUBLE')
        then list_contains(try_cast(split(positive, ',') as double[]), try_cast(label as double))
    else list_contains([label_text(word) for word in split(positive, ',')], label_text(label))
end;
comment on macro is_positive is 'Whether a label is among values, as `high,low`, or over a limit';

create macro flag_number(flag) as is_defective(flag)::bigint;
comment on macro flag_number is 'A yes or no as the metric 1 or 0';
