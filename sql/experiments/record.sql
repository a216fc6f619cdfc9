insert into main.experiments by name
select
    coalesce(max(experiment), 0) + 1 as experiment,
    $command as command,
    $methods as methods,
    $metrics as metrics,
    $view as view_name,
    $allow_overlap as allow_overlap,
    $repeats as repeats,
    $folds as folds,
    $seed as seed,
    $learner as learner,
    $gis as gis,
    $estimators as estimators,
    [] as notes,
    false as is_finished,
    $fingerprint as fingerprint,
    $method_version as method_version,
    $sql_version as sql_version,
    current_localtimestamp() as run_at
from main.experiments
returning experiment;
