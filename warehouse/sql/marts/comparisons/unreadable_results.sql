-- One row per unreadable record of a host, an evaluation or a trace, with what is known of the
-- result that it should have been.
-- @implementation As in comparable_results; null if it may be any.
-- @subject A KernelBench problem's level and number, or a kernel; null if it may be any.
CREATE VIEW internal.unreadable_results AS
SELECT
    CASE WHEN r.is_entry THEN i.kind ELSE r.source END AS prefix,
    coalesce(r.sitting_id, i.name) AS name,
    CASE
        WHEN r.is_entry THEN NULL
        WHEN r.sitting_id = r.host AND regexp_matches(r.operation, '^level[^/]*/') THEN r.mode
        ELSE nullif(r.implementation, '')
    END AS implementation,
    coalesce(
        k.operation,
        CASE WHEN r.sitting_id <> r.host THEN nullif(r.operation, '') END,
        nullif(regexp_replace(r.operation, '^(level[^/]*)/0*(\d+).*', '\1/\2'), '')
    ) AS subject
FROM held_records AS r
LEFT JOIN imports AS i ON i.scope = r.scope
LEFT JOIN trace_kernels AS k ON i.kind = 'trace' AND k.definition = r.operation
WHERE r.reason = 'invalid' AND coalesce(r.host, i.name) IS NOT NULL;
