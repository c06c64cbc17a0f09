-- One row per state that an operation's version has had, with its family and types in the vocabulary.
-- key: source, scope, operation, workload_digest, added_by
CREATE VIEW internal.operation_versions AS
SELECT
    o.* REPLACE (
        f.family AS family,
        list_sort(list_concat(
            list_distinct([map_extract(t.spelled, d)[1] FOR d IN o.dtypes]),
            [NULL FOR d IN o.dtypes IF map_extract(t.spelled, d)[1] IS NULL]
        )) AS dtypes
    ),
    o.removed_by IS NULL AS is_held
FROM operation_history AS o
LEFT JOIN families AS f ON f.source = o.source AND f.operation = o.operation
CROSS JOIN (
    SELECT map(list(stated), list(dtype)) AS spelled FROM dtype_spellings
) AS t;
