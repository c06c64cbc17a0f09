-- How did a kernel fare across Liger's commits? One row per run of Liger's CI, in the order of the
-- commits, beside the run before it of the same provider, workload and card. Each sitting had a
-- machine of its own, so one difference alone may be the machine's.
-- key: run_digest
-- @sitting The sitting's position in sittings: 1 for the oldest commit.
-- @commit_position The commit's place in Liger's history. A folder of release 0.1 gets it at its next
--   ingest. Without it the order is not known, and previous_host and what follows it are null.
-- @commit_id Liger's commit, abbreviated.
-- @liger_version The version of Liger that the row names.
-- @sitting_at When the sitting's first run was measured. An old commit can be timed late.
-- @previous_host The sitting before; null for the first.
-- @previous_ns The median in that sitting.
-- @speedup previous_ns / latency_ns: above 1, it became faster.
-- @previous_mb The peak memory in that sitting, in MB.
CREATE VIEW liger_history AS
SELECT
    host,
    s."position" AS sitting,
    s."commit" AS commit_id,
    s.commit_position,
    s."release",
    stack AS liger_version,
    s.began_at AS sitting_at,
    gpu,
    gpu_variant,
    card,
    operation,
    pass,
    x_name,
    x_label,
    x_value,
    x,
    parameters,
    implementation,
    is_liger,
    latency_ns,
    spread_low_ns,
    spread_high_ns,
    peak_memory_mb,
    lag(host) OVER series AS previous_host,
    lag(latency_ns) OVER series AS previous_ns,
    lag(latency_ns) OVER series / latency_ns AS speedup,
    lag(peak_memory_mb) OVER series AS previous_mb,
    run_digest,
    workload_digest
FROM liger_runs
JOIN sittings AS s USING (source, host)
WHERE s.machine = 'ci'
WINDOW series AS (
    PARTITION BY operation, card, implementation, workload_digest,
        CASE WHEN s.commit_position IS NULL THEN host END
    ORDER BY s."position"
)
ORDER BY sitting;
