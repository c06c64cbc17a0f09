-- What a side's files hold, and a comparison does not see.
SELECT
    count(*) AS unreadable,
    (
        SELECT count(*) FROM evaluation_samples
        WHERE $prefix = 'eval' AND name = $name AND NOT is_first
    ) AS further_samples
FROM record_history
WHERE reason = 'invalid' AND removed_by IS NULL AND (
    (source = $prefix AND host = $name)
    OR scope IN (SELECT scope FROM imports WHERE kind = $prefix AND name = $name)
)
