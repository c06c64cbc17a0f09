-- Until format 3, what tells workloads apart stood only in their operation's title, description
-- and tags.
SELECT w.* REPLACE (
    CASE
        WHEN w.source = 'sol-execbench' THEN NULL
        WHEN o.problem_uri IS NOT NULL THEN 'problem version ' || w.workload_digest[8:19]
        WHEN o.is_swept
            THEN replace(o.title[len(w.operation) + 4:], ' · ', ' ') || ' ' || o.description
        WHEN o.workloads > 1 THEN o.workloads || ' workloads'
        ELSE nullif(array_to_string([e.key || '=' || e.value FOR e IN map_entries(w.axes)], ' '), '')
    END AS label,
    CASE
        WHEN o.is_swept THEN o.description
        WHEN len(json_keys(m.body, '$.spec.scalars')) > 0 THEN to_json(map_from_entries([
            (name, coalesce(
                to_json(map_extract(w.axes, name)[1]), m.body -> 'spec' -> 'scalars' -> name -> 'value'
            ))
            FOR name IN list_sort(list_distinct(map_keys(w.axes) || json_keys(m.body, '$.spec.scalars')))
        ]))::VARCHAR
    END AS parameters,
    CASE WHEN o.is_swept THEN o.tags[1][len('x_name:') + 1:] END AS x_name,
    CASE WHEN o.is_swept THEN o.tags[2][len('x_value:') + 1:] END AS x_value,
    CASE WHEN o.is_swept THEN o.tags[3][len('x_label:') + 1:] END AS x_label
)
FROM workload_history AS w
LEFT JOIN manifest_store AS m ON m.digest = w.workload_digest
LEFT JOIN (
    SELECT DISTINCT ON (source, scope, workload_digest) *, collection = 'Liger' AS is_swept
    FROM operation_history
    ORDER BY source, scope, workload_digest, added_by DESC
) AS o ON o.source = w.source AND o.scope = w.scope AND o.workload_digest = w.workload_digest
ORDER BY w.added_by
