-- One row per source and kind of name, with how many of today's runs the vocabulary has none for.
-- key: source, lacking
CREATE VIEW internal.vocabulary_gaps AS
SELECT source, lacking, count(*) AS runs
FROM (
    SELECT source, unnest([
        CASE WHEN gpu IS NULL THEN 'gpu' END,
        CASE WHEN runs.family IS NULL THEN 'family' END,
        CASE WHEN list_count(dtypes) < len(dtypes) THEN 'dtype' END
    ]) AS lacking
    FROM runs
    JOIN operations USING (source, operation, workload_digest)
) AS gaps
WHERE lacking IS NOT NULL
GROUP BY source, lacking;
