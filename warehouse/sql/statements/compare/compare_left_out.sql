-- What a side's files hold, and a comparison does not see.
SELECT
    count(*) AS unreadable,
    (
        SELECT count(*) FROM evaluation_samples
        WHERE $prefix = 'eval' AND name = $name AND NOT is_first
    ) AS further_samples
FROM unreadable_results
WHERE prefix = $prefix AND name = $name
