-- Dates and times in their usual spellings. One with a zone becomes UTC; others stay as written.

-- The ranges of these spellings do not overlap between 1973 and 2100.
create macro numbered_time(number) as try(case
    when number between 1950 and 2100 then make_date(number::integer, 1, 1)::timestamp
    -- Excel counts days.
    when number between 2e4 and 8e4 then timestamp '1899-12-30' + to_seconds(round(number * 86400))
    when number between 1950e4 and 2101e4 then strptime(number::bigint::varchar, '%Y%m%d')
    when number between 1950e10 and 2101e10 then strptime(number::bigint::varchar, '%Y%m%d%H%M%S')
    -- Unix time, in seconds or in their thousandths, millionths or billionths.
    when number = 0 or number between 1e8 and 42e8 then make_timestamp((number * 1e6)::bigint)
    when number between 1e11 and 42e11 then make_timestamp((number * 1e3)::bigint)
    when number between 1e14 and 42e14 then make_timestamp(number::bigint)
    when number between 1e17 and 42e17 then make_timestamp((number / 1e3)::bigint)
end);

-- The abbreviations that stand for several zones, such as IST, are left unread.
create macro zone_minutes(zone) as coalesce(
    60 * map {
        '': 0, 'z': 0, 'ut': 0, 'utc': 0, 'gmt': 0, 'wet': 0, 'west': 1, 'bst': 1, 'cet': 1,
        'cest': 2, 'eet': 2, 'eest': 3, 'msk': 3, 'hkt': 8, 'sgt': 8, 'jst': 9, 'kst': 9,
        'aest': 10, 'aedt': 11, 'nzst': 12, 'nzdt': 13, 'brt': -3, 'edt': -4, 'est': -5,
        'cdt': -5, 'cst': -6, 'mdt': -6, 'mst': -7, 'pdt': -7, 'pst': -8
    }[zone],
    case when zone like '%-%' then -1 else 1 end * (
        60 * try_cast(regexp_extract(zone, '[+-](\d\d?)', 1) as integer)
        + coalesce(try_cast(regexp_extract(zone, '[+-]\d\d?:?(\d\d)$', 1) as integer), 0)
    )
);

-- `source` with a column `time`, read from its text column `written_time`. `format` says whether
-- 01/02/03 is dmy, mdy or ymd, or is unix, or a pattern for strptime.
create macro with_time(source, format) as table
    with texts as (
        select
            *,
            regexp_replace(lower(trim(written_time)), '\s*(\[.*\]|\(.*\))$', '') as time_text,
            regexp_replace(
                time_text, '^(\d{4})(\d\d)(\d\d)t(\d\d)(\d\d)(\d\d)', '\1-\2-\3 \4:\5:\6'
            ) as spelt_out
        from query_table(source)
    ),

    clocks as (
        select
            *,
            regexp_extract(
                spelt_out,
                '^(.*?)(?:(?:t|\s+at\s|\s|_)\s*(\d\d?):([0-5]\d)(?::(\d\d(?:[.,]\d+)?))?'
                '\pZ*([ap]m)?\s*((?:utc|gmt)?[+-]\d\d?(?::?\d\d)?|[a-z]*)'
                '(?:\s[a-z]+)?(\s\d{4})?(\s[+-]\d{4})?)?$',
                ['day', 'hour', 'minute', 'second', 'half', 'zone', 'git_year', 'git_zone']
            ) as clock,
            -- git writes raw times as `@1583830800 +0100`.
            try_cast(regexp_extract(time_text, '^@?([\d.e+]+)(\s[+-]\d{4})?$', 1) as double)
                as time_number
        from texts
    ),

    -- Three parts, less the weekday, as in `10 mar 2020` or `2020 03 10`.
    days as (
        select
            *,
            array_to_string(regexp_extract_all(
                regexp_replace(
                    clock.day || clock.git_year,
                    '\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(\d)(st|nd|rd|th)\b|\bof\b', '\2', 'g'
                ),
                '\d+|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec'
            ), ' ') as day_text
        from clocks
    ),

    dates as (
        select
            *,
            case
                when regexp_matches(day_text, '^\d{4} ')
                    then try_strptime(day_text, ['%Y %m %d', '%Y %b %d', '%Y %m'])
                when regexp_matches(day_text, '[a-z]')
                    then try_strptime(
                        day_text, ['%d %b %y', '%b %d %y', '%d %b %Y', '%b %d %Y', '%b %Y']
                    )
                when format = 'ymd' then try_strptime(day_text, '%y %m %d')
                when format = 'dmy' or regexp_matches(clock.day, '\d\.\s?\d{4}')
                    then try_strptime(day_text, ['%d %m %y', '%d %m %Y'])
                else try_strptime(day_text, ['%m %d %y', '%m %d %Y'])
            end as midnight,
            coalesce(try_cast(clock.hour as integer), 0) as clock_hour,
            3600 * case clock.half
                when '' then clock_hour
                when 'am' then clock_hour % 12
                when 'pm' then clock_hour % 12 + 12
            end
            + 60 * coalesce(try_cast(clock.minute as integer), 0)
            + coalesce(try_cast(replace(clock.second, ',', '.') as double), 0)
            - 60 * main.zone_minutes(clock.zone || trim(clock.git_zone)) as utc_seconds,
            -- Within a `case`, a shell before 1.5.2 gets `try` wrong.
            main.numbered_time(time_number) as of_number,
            try(make_timestamp((time_number * 1e6)::bigint)) as of_unix
        from days
    )

    select
        * exclude (
            time_text, spelt_out, clock, day_text, midnight, clock_hour, utc_seconds, time_number,
            of_number, of_unix
        ),
        case
            when format = 'unix' then of_unix
            when contains(format, '%')
                then make_timestamp(epoch_us(try_strptime(written_time, format)))
            when time_number is not null then of_number
            when year(midnight) >= 1900 and clock_hour <= 24
                then midnight + to_microseconds((utc_seconds * 1e6)::bigint)
        end as time
    from dates;

comment on macro numbered_time is -- noqa: PRS
'The time that a year, a day of Excel, a number such as 20200310, or Unix time stands for';
comment on macro zone_minutes is 'How far a zone such as +02:00 or cet is ahead of UTC';
comment on macro table with_time is 'A view with `time`, read from its column `written_time`';
