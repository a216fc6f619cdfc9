-- A line of `blamed` belongs to the innermost function of `measured` that holds it.
with owners as (
    select measured.path, function, bug
    from measured
    inner join blamed
        on
            measured.path = blamed.path
            -- What is inserted after a function's last line is not in it.
            and line between first_line and last_line - (not is_changed)::integer
    qualify rank() over (partition by measured.path, line order by last_line - first_line) = 1
)

select path, function, count(distinct bug) as bugs from owners
group by path, function;
