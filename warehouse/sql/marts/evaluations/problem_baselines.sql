-- One row per counted timing of a KernelBench problem in a numbered level.
-- key: version
CREATE VIEW internal.problem_baselines AS
SELECT
    r.source,
    r.host,
    TRY_CAST(regexp_extract(r.operation, '^level(\d+)/', 1) AS INTEGER) AS level,
    r.mode AS baseline,
    TRY_CAST(regexp_extract(r.operation, '/(\d+)', 1) AS BIGINT) AS problem,
    r.operation,
    o.raw_sha256 AS problem_sha256,
    r.hardware,
    r."precision",
    r.latency_ms,
    r.run_digest,
    r.version
FROM counted_timings AS r
JOIN held_operations AS o ON o.scope = r.scope AND o.workload_digest = r.workload_digest
WHERE r.source IN ('kernelbench', 'local') AND regexp_matches(r.operation, '^level\d+/');
