-- A timing's key is scope/host/file/problem. The detail of a replaced run opens with $3.
SELECT
    split_part(record_key[length($1 || '/' || $2 || '/') + 1:], '/', 1) AS file_name,
    count(*) - count(reason) AS runs,
    count(reason) AS excluded
FROM record_versions
WHERE scope = $1 AND is_held AND (reason IS NULL OR NOT starts_with(detail, $3))
GROUP BY ALL
