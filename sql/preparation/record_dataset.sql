insert into main.datasets (
    dataset, project, source, sha256, label, positive, size, identifiers,
    options, edition, edition_note, ingested_at
) values (
    $dataset, $project, $source, $sha256, $label, $positive, $size, $identifiers,
    $options, $edition, $edition_note, current_localtimestamp()
);
