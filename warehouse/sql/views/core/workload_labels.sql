-- One row per version that an operation has ever had, with words that tell it from the others. Internal.
-- @workload Which of the operation's workloads, in words; null for a SOL kernel, which has one suite.
CREATE VIEW workload_labels AS
WITH sizes AS (
    SELECT
        source,
        operation,
        workload_digest,
        min(array_to_string([e.key || '=' || e.value FOR e IN map_entries(axes)], ' ')) AS axes
    FROM workload_history
    WHERE source <> 'sol-execbench'
    GROUP BY source, operation, workload_digest
)

SELECT DISTINCT ON (source, operation, workload_digest)
    source,
    operation,
    workload_digest,
    CASE
        WHEN source = 'sol-execbench' THEN NULL
        WHEN problem_uri IS NOT NULL THEN 'problem version ' || workload_digest[8:19]
        WHEN starts_with(title, operation || ' · ')
            THEN concat_ws(' ', replace(title[len(operation) + 4:], ' · ', ' '), description)
        WHEN workloads > 1 THEN workloads || ' workloads'
        ELSE nullif(axes, '')
    END AS workload
FROM operation_history
LEFT JOIN sizes USING (source, operation, workload_digest)
ORDER BY source, operation, workload_digest, added_by DESC, scope;
