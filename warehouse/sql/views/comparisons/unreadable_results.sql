-- One row per unreadable record of a host, an evaluation or a trace, with what is known of the
-- result that it should have been. Internal.
-- @prefix As in comparable_results.
-- @name The host's name, or the import's.
-- @implementation As in comparable_results; null if it may be any.
-- @subject A KernelBench problem's level and number, or a kernel; null if it may be any.
CREATE VIEW unreadable_results AS
SELECT
    CASE WHEN r.host IS NULL THEN i.kind ELSE r.source END AS prefix,
    coalesce(r.host, i.name) AS name,
    CASE
        WHEN r.host IS NULL THEN NULL
        WHEN regexp_matches(r.operation, '^level[^/]*/') THEN r.mode
        ELSE nullif(r.implementation, '')
    END AS implementation,
    coalesce(
        k.operation, nullif(regexp_replace(r.operation, '^(level[^/]*)/0*(\d+).*', '\1/\2'), '')
    ) AS subject
FROM record_history AS r
LEFT JOIN imports AS i ON i.scope = r.scope
LEFT JOIN trace_kernels AS k ON i.kind = 'trace' AND k.definition = r.operation
WHERE r.reason = 'invalid' AND r.removed_by IS NULL AND coalesce(r.host, i.name) IS NOT NULL;
