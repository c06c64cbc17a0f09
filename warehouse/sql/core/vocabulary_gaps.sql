-- One row per source and kind of name, with how many of today's runs the vocabulary has none for.
-- key: source, lacking
CREATE VIEW internal.vocabulary_gaps AS
SELECT source, lacking, count(*) AS runs
FROM (
    SELECT source, unnest([
        CASE WHEN gpu IS NULL THEN 'gpu' END, CASE WHEN family IS NULL THEN 'family' END
    ]) AS lacking
    FROM runs
) AS gaps
WHERE lacking IS NOT NULL
GROUP BY source, lacking;
