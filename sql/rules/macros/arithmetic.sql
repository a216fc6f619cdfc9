create macro has_fraction(counts) as list_bool_or(list_transform(counts, lambda n: n % 1 <> 0));

create macro bits(n) as case when n > 0 then log2(n) when n <= 0 then 'nan'::double end;

-- The files hold two decimals, rounded half up; round() would take 0.175 down to 0.17.
-- An undefined expectation, as from a division by zero, passes.
create macro is_off(recorded, expected) as
case
    when recorded is not null
        then
            isfinite(expected)
            and abs(floor(expected * 100 + 0.5) / 100 - recorded) > recorded / 100
end;

comment on macro has_fraction is -- noqa: PRS
'Whether any of a list of numbers is not whole';
comment on macro bits is 'log2, but NaN where that is undefined';
comment on macro is_off is 'Whether a derived metric is over 1 % from what its formula gives';
