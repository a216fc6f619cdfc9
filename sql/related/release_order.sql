-- Where a qualifier puts a release among those with the same numbers, from `low` to `high`.
-- Conventions differ on some: 1.0.2a is an alpha to Python and a patch to OpenSSL.
create macro qualifier_range(word, has_number) as
case
    when word = 'alpha' or word = 'a' and has_number then { 'low': 1, 'high': 1 }
    when word = 'beta' or word = 'b' and has_number then { 'low': 2, 'high': 2 }
    when word = 'milestone' or word = 'm' and has_number then { 'low': 3, 'high': 3 }
    when word in ('rc', 'cr') then { 'low': 4, 'high': 4 }
    when word in ('dev', 'snapshot', 'pre', 'preview', 'ea') then { 'low': 1, 'high': 4 }
    when word in ('', 'ga', 'final', 'release', 'stable') then { 'low': 5, 'high': 5 }
    when word in ('sp', 'sr', 'post', 'patch', 'update') or word in ('p', 'u') and has_number
        then { 'low': 6, 'high': 6 }
    else { 'low': 1, 'high': 6 }
end;

-- The version is the first number that starts a word, as in log4j-1.2, or that ends the only word.
create macro version_text(name) as
case
    -- A commit hash, or a date with the year last.
    when
        regexp_matches(lower(name), '(^|[^a-z\d])([0-9a-f]{7,40}|\d\d?\D\d\d?\D\d{4})($|[^a-z\d])')
        and not regexp_matches(name, '(^|\D)(19|20)\d\d[01]\d[0-3]\d($|\D)')
        then ''
    when regexp_matches(lower(name), '[^a-z](init|initial)$') then '0'
    else coalesce(
        nullif(regexp_extract(lower(name), '(?:^|[^a-z\d])(?:v|r|rel|ver)?(\d.*)', 1), ''),
        regexp_extract(lower(name), '^[a-z]+(\d.*)', 1)
    )
end;

create macro release_version(name) as [
    {
        'numbers': try_cast(regexp_extract_all(
            regexp_replace(part.numbers, '([._-]0+)+$', ''), '\d+'
        ) as hugeint[]),
        -- 1.05 is after 1.1 as a version, and before it as a decimal.
        'digits': case when regexp_matches(part.numbers, '\D0\d') then part.numbers end,
        'spelt': part.numbers,
        'word': part.word,
        'serial': try_cast(part.serial as hugeint),
        'stage': main.qualifier_range(part.word, part.serial <> '')
    }
    for part in [regexp_extract(
        regexp_replace(main.version_text(name), '[._-]incubat(ing|or)', ''),
        '^(\d+(?:[._-]\d+)*)[^a-z\d]*([a-z]*)[^a-z\d]*(\d*)',
        ['numbers', 'word', 'serial']
    )]
    if part.numbers <> ''
][1];

create macro is_earlier(one, other) as coalesce(
    one is not null and other is not null and case
        when one.numbers <> other.numbers
            then
                one.numbers < other.numbers
                and (coalesce(one.digits, other.digits) is null or one.spelt < other.spelt)
        when one.word = other.word then one.serial < other.serial
        else one.stage.high < other.stage.low
    end,
    false
);

comment on macro qualifier_range is -- noqa: PRS
'Where a word such as beta puts a release among those with the same numbers';
comment on macro version_text is 'The part of a release''s name that is its version';
comment on macro release_version is 'A release''s version, for is_earlier; NULL if it has none';
comment on macro is_earlier is 'Whether one release_version is surely before another';
