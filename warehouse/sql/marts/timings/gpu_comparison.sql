-- How do GPUs compare on the very same problem? One row per KernelBench timing, against those of
-- the same version of the problem and the same mode. Hosts differ in method and software as well
-- as in card, so this compares hosts, and is no ranking.
-- key: run_digest
-- @hosts Number of hosts that timed this version of the problem in this mode.
-- @fastest_ns The lowest latency among those, in nanoseconds.
-- @slowdown latency_ns / fastest_ns: 1 for the fastest host.
CREATE VIEW gpu_comparison AS
SELECT
    operation,
    mode,
    gpu,
    gpu_variant,
    card,
    hardware,
    host,
    latency_ns,
    ci95_low_ns,
    ci95_high_ns,
    count(DISTINCT host) OVER same_work AS hosts,
    min(latency_ns) OVER same_work AS fastest_ns,
    latency_ns / min(latency_ns) OVER same_work AS slowdown,
    measured_at,
    flags,
    run_digest,
    workload_digest
FROM runs
WHERE source = 'kernelbench'
WINDOW same_work AS (PARTITION BY operation, workload_digest, mode);
