-- One row per evaluation, baseline mode and problem that has a baseline, with its first sample's
-- speedup. evaluation_caveats tells which baselines are left out, and why.
-- key: name, level, baseline, problem
-- @outcome correct, not_timed, incorrect, not_compiled, impossible, or missing if there is no first
--   sample.
-- @latency_ns The first sample's runtime, in nanoseconds.
-- @baseline_ns The baseline's mean, in nanoseconds.
-- @speedup The baseline's mean over that runtime; null unless the outcome is correct.
-- @exceeds_noise Whether the two differ by more than noise and rounding, by the rule of tiers;
--   null without both standard deviations.
-- @hardware The GPU that the evaluation names.
-- @baseline_hardware The GPU that the baseline names.
-- @predates_edit Whether upstream edited the problem after the baseline was timed.
-- @baseline_flags The baseline's flags, as in runs.
-- @run_digest The baseline's run.
-- @precision The precision that the user stated for the evaluation.
-- @baseline_precision The precision that the user stated for the baseline. Upstream states none.
-- @predates_l2_flush Whether the baseline was timed before 2025-12-15, when KernelBench began to
--   flush the L2 cache before each trial; null if its date is not known.
CREATE VIEW evaluation_speedups AS
-- By content, so that an imported baseline learns of edits that upstream makes later.
WITH edited AS (
    SELECT DISTINCT o.workload_digest
    FROM operations AS o
    JOIN operations AS upstream
        ON upstream.operation = o.operation AND upstream.raw_sha256 = o.raw_sha256
    WHERE upstream.source = 'kernelbench' AND NOT upstream.is_current
)

SELECT
    p.name,
    p.level,
    p.baseline,
    p.problem,
    p.operation,
    coalesce(p.outcome, 'missing') AS outcome,
    p.latency_ns,
    b.latency_ns AS baseline_ns,
    CASE WHEN p.outcome = 'correct' THEN b.latency_ms / p.latency_ms END AS speedup,
    CASE WHEN b.ci95_low_ns IS NOT NULL AND p.ci95_low_ns IS NOT NULL THEN
        noise_low(b.latency_ns, b.ci95_low_ns) > noise_high(p.latency_ns, p.ci95_high_ns)
        OR noise_low(p.latency_ns, p.ci95_low_ns) > noise_high(b.latency_ns, b.ci95_high_ns)
    END AS exceeds_noise,
    p.hardware,
    b.hardware AS baseline_hardware,
    list_contains(b.flags, 'problem_changed') OR e.workload_digest IS NOT NULL AS predates_edit,
    run_flags(b.flags, b.latency_ns, b.std_ns, NULL) AS baseline_flags,
    p.run_digest,
    p."precision",
    b."precision" AS baseline_precision,
    before_l2_flush(b.measured_at) AS predates_l2_flush
FROM judged_pairs AS p
JOIN record_versions AS b ON b.version = p.version
LEFT JOIN edited AS e ON e.workload_digest = b.workload_digest
WHERE p.why_left_out IS NULL;
