-- One row per result, passed or failed, that a side of a comparison can hold. Evaluations and
-- traces take long to plan even where there are none, so they come only with_imported.
-- @prefix Tells namesakes apart: a host's source, eval or trace.
-- @name A sitting's id, which for most hosts is the host, or the name of an evaluation or a trace.
-- @implementation A KernelBench mode, a provider or a trace's solution; of an evaluation, first for
--   each problem's first sample, and best for every sample, of which paired_results takes one.
-- @pairing_key Equal for results that may be of the same workload.
-- @operation What was timed. For an evaluation of unknown version, its level and number.
-- @cost The time in ms, or 1 / rate, so that more is always worse. Null if it is impossible.
-- @passed Whether it ran, was correct if that was checked, and has no impossible time.
-- @is_assumed Whether that version of the problem is only assumed.
-- @is_outdated Whether upstream has edited the problem since it was timed.
-- @turn Orders a trace's workloads that have the same axes.
-- @why_impossible Why its time cannot be true; null if it can.
CREATE MACRO internal.comparable_results(with_imported) AS TABLE
WITH timings AS (
    SELECT
        r.*,
        w.label,
        w.parameters,
        o.raw_sha256 AS problem_sha256,
        -- Separate sittings of a host can share a commit's date, or a round time such as midnight.
        r.sitting_id <> r.host AND (r.measured_at = s.committed_at OR is_round_time(r.measured_at))
            AS has_shared_stamp,
        x.run_digest IS NOT NULL AS is_beyond_peaks
    FROM host_results AS r
    LEFT JOIN held_sittings AS s ON s.source = r.source AND s.scope = r.scope
    LEFT JOIN held_operations AS o
        ON o.source = r.source AND o.scope = r.scope AND o.workload_digest = r.workload_digest
    LEFT JOIN workload_versions AS w
        ON w.source = r.source AND w.scope = r.scope AND w.workload_digest = r.workload_digest
        AND w.is_held
    LEFT JOIN impossible_runs AS x ON x.run_digest = r.run_digest
),

hosted AS (
    SELECT
        'host' AS kind,
        source AS prefix,
        sitting_id AS name,
        host,
        side_implementation AS implementation,
        CASE WHEN is_problem THEN regexp_replace(operation, '/0*(\d+).*', '/\1')
            ELSE coalesce(workload_digest, external_id)
        END AS pairing_key,
        operation,
        CASE WHEN NOT is_problem THEN nullif(trim(replace(label, timings.parameters, '')), '') END
            AS workload,
        CASE WHEN NOT is_problem THEN parameters END AS parameters,
        coalesce(reason, 'timed') AS status,
        reason IS NULL AS passed,
        nullif(coalesce(latency_ms, latency_ns / 1e6), 0) AS latency_ms,
        rate,
        unit AS rate_unit,
        side_hardware AS hardware,
        "precision",
        CASE WHEN is_problem THEN problem_sha256 END AS problem_sha256,
        list_contains(flags, 'problem_assumed') AS is_assumed,
        list_contains(flags, 'problem_changed') OR timings.problem_sha256 IN (
            SELECT raw_sha256 FROM operations WHERE source = 'kernelbench' AND NOT is_current
        ) AS is_outdated,
        is_problem AND before_l2_flush(measured_at) AS predates_l2_flush,
        flags,
        run_digest,
        workload_digest,
        nullif(memory_of_pass(peak_memory_mb, flags), 0) AS peak_memory_mb,
        NOT is_problem AND regexp_matches(coalesce(mode, ''), '(^|-)graph$') AS in_graph,
        -- A KernelBench timing has no more than the date of its file.
        CASE WHEN NOT is_problem AND has_shared_stamp IS NOT TRUE THEN measured_at END AS stamped_at,
        raw_sha256,
        -- A benchmark that names no card may have run on the processor, in nanoseconds.
        CASE WHEN sitting_id = host OR side_hardware IS NOT NULL
            THEN impossible_time_reason(nullif(coalesce(timings.latency_ms, latency_ns / 1e6), 0), is_beyond_peaks)
        END AS why_impossible
    FROM timings
)

SELECT
    * REPLACE (
        CASE WHEN why_impossible IS NULL THEN status ELSE 'impossible' END AS status,
        passed AND why_impossible IS NULL AS passed
    ),
    CASE WHEN why_impossible IS NULL THEN coalesce(latency_ms, 1 / nullif(rate, 0)) END AS cost
FROM (
    FROM hosted
    UNION ALL BY NAME
    FROM query(CASE WHEN with_imported THEN 'FROM imported_results' ELSE
        'SELECT 0 AS level, 0 AS sample_id, false AS is_excessive, NULL AS uuid, 0 AS turn LIMIT 0'
    END)
) AS every_result;
