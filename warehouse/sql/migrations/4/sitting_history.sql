-- Until format 3, a sitting's commit stood only in its host's name. Its place in the repository's
-- history was not archived, and comes with the next ingest.
SELECT
    source,
    scope,
    min(added_by) AS added_by,
    host,
    split_part(host, '/', 1) AS machine,
    nullif(regexp_extract(host, '^ci/([0-9a-f]{7,40})(?:-(.+))?$', 1), '') AS "commit",
    nullif(regexp_extract(host, '^ci/([0-9a-f]{7,40})(?:-(.+))?$', 2), '') AS "release"
FROM record_history
WHERE source = 'liger' AND host IS NOT NULL
GROUP BY source, scope, host
