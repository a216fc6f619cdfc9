-- Labels with a rule of their own: the MDP's counts, and those that `--positive` explains.

create macro is_mdp_defective(error_count) as
error_count is not null and is_defective(error_count);

create macro is_over(label, positive) as
case
    when positive like '>=%' then try_cast(label as double) >= try_cast(positive[3:] as double)
    else try_cast(label as double) > try_cast(positive[2:] as double)
end;

create macro is_positive(label, positive) as
case
    when typeof(label) = 'VARCHAR' and is_unknown_label(label) then null
    when positive like '>%' then is_over(label, positive)
    when typeof(label) in ('BIGINT', 'DOUBLE')
        then list_contains(try_cast(split(positive, ',') as double[]), try_cast(label as double))
    else list_contains([label_text(word) for word in split(positive, ',')], label_text(label))
end;

create macro flag_number(flag) as is_defective(flag)::bigint;

comment on macro is_mdp_defective is -- noqa: PRS
'As is_defective, but the MDP leaves a count of 0 blank';
comment on macro is_over is 'Whether a label meets a limit such as `>2` or `>=2`';
comment on macro is_positive is 'Whether a label is among values, as `high,low`, or over a limit';
comment on macro flag_number is 'A yes or no as the metric 1 or 0';
