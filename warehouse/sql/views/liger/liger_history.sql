-- How did a kernel fare across Liger's commits? One row per run of CI, beside the run before it of
-- the same provider, case and kind of card. Each sitting had a machine of its own, so a change that
-- the other providers share is the machine's or PyTorch's, not Liger's.
-- @host The series.
-- @pass What was timed: forward, backward, full (both) or no-grad-forward.
-- @x_name The parameter that the benchmark sweeps.
-- @x_label What upstream calls that parameter on its charts.
-- @parameters The other parameters, as a JSON object.
-- @retired Whether upstream has deleted the file of the series.
-- @x_value The swept parameter's value.
-- @x x_value as a number; null for a name.
-- @commit_id Liger's commit, abbreviated.
-- @release The release that the sitting was made for, such as v0.6.4; null for most.
-- @liger_version The version of Liger that the row names.
-- @sitting_at When the sitting's first row was measured.
-- @is_liger Whether the provider is one of Liger's own.
-- @latency_ns The median, in nanoseconds.
-- @previous_host The sitting before; null for the first.
-- @previous_ns The median in that sitting.
-- @speedup previous_ns / latency_ns: above 1, it became faster.
-- @previous_mb The peak memory in that sitting, in MB.
CREATE VIEW liger_history AS
SELECT
    host,
    split_part(substr(host, 4), '-', 1) AS commit_id,
    nullif(regexp_extract(host, '-(.*)', 1), '') AS release,
    liger_version,
    sitting_at,
    gpu,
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
    lag(host) OVER sittings AS previous_host,
    lag(latency_ns) OVER sittings AS previous_ns,
    lag(latency_ns) OVER sittings / latency_ns AS speedup,
    lag(peak_memory_mb) OVER sittings AS previous_mb,
    retired,
    run_digest,
    workload_digest
FROM liger_runs
JOIN (
    SELECT host, min(measured_at) AS sitting_at FROM runs
    WHERE source = 'liger' AND starts_with(host, 'ci/')
    GROUP BY host
) AS began USING (host)
WINDOW sittings AS (
    PARTITION BY operation, gpu, implementation, workload_digest ORDER BY sitting_at, host
);
