-- Shepperd et al. (2013): implausible values and 18 checks, of which 10 to 12 are Gray's rules.
-- Then two rules of Petrić et al. (2016). Only an absent column skips one of these.
create view shepperd as
with modules as (
    select * from gray_rules
    union all by name
    select
        null as number_of_lines, null as loc_total, null as loc_blank, null as loc_comments,
        null as loc_code_and_comment, null as loc_executable, null as num_unique_operators,
        null as num_unique_operands, null as halstead_volume, null as halstead_level,
        null as halstead_difficulty, null as halstead_content, null as halstead_effort,
        null as halstead_prog_time, null as branch_count, null as decision_count
    where false
)

select
    *,
    loc_total = 0 as breaks_has_code,
    least(*columns(lambda name: name not similar to 'defective|breaks_.*')) < 0
        as breaks_not_negative,
    main.has_fraction([*columns(
        '^(loc_.*|num_.*|.*_count|number_of_lines|call_pairs|halstead_length|(cyclomatic|design|essential|global_data)_complexity)$' -- noqa: LT05
    )]) as breaks_whole_counts,
    -- Checks 1 to 9
    number_of_lines < loc_total as breaks_lines_cover_total,
    number_of_lines < loc_blank as breaks_lines_cover_blank,
    number_of_lines < loc_code_and_comment as breaks_lines_cover_mixed,
    number_of_lines < loc_comments as breaks_lines_cover_comments,
    number_of_lines < loc_executable as breaks_lines_cover_executable,
    loc_total < loc_executable as breaks_total_covers_executable,
    loc_total < loc_code_and_comment as breaks_total_covers_mixed,
    num_operands < num_unique_operands as breaks_unique_operands,
    num_operators < num_unique_operators as breaks_unique_operators,
    -- Checks 13 to 18
    main.is_off(
        halstead_volume,
        (num_operators + num_operands) * main.bits(num_unique_operators + num_unique_operands)
    ) as breaks_halstead_volume,
    main.is_off(halstead_level, (2 / num_unique_operators) * (num_unique_operands / num_operands))
        as breaks_halstead_level,
    main.is_off(
        halstead_difficulty, (num_unique_operators / 2) * (num_operands / num_unique_operands)
    ) as breaks_halstead_difficulty,
    main.is_off(halstead_content, halstead_volume / halstead_difficulty) as breaks_halstead_content,
    main.is_off(halstead_effort, halstead_volume * halstead_difficulty) as breaks_halstead_effort,
    main.is_off(halstead_prog_time, halstead_effort / 18) as breaks_halstead_time,
    -- Not in the paper's list, but the published files obey it
    number_of_lines < greatest(branch_count, call_pairs, decision_count)
        as breaks_lines_cover_counts,
    -- Petrić
    number_of_lines - loc_blank - loc_comments - loc_code_and_comment - loc_executable
    not in (0, 1) as breaks_lines_add_up,
    loc_total <> loc_code_and_comment + loc_executable as breaks_total_adds_up
from modules;

comment on view shepperd is 'Each row, and which checks of Shepperd and Petrić it breaks';
