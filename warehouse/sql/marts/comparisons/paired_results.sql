-- The rows of comparison, of the results on the listed cards, or of all if the list is empty. With
-- needs_same_gpu or needs_same_precision, results that differ in that do not pair.
CREATE MACRO internal.paired_results(
    base_side, new_side, cards, needs_same_gpu, needs_same_precision, with_imported
) AS TABLE
WITH both_sides AS MATERIALIZED (FROM side_results(base_side, new_side, with_imported)),

held AS MATERIALIZED (
    SELECT r.*, f.fault
    FROM both_sides AS r
    LEFT JOIN (FROM query(CASE
        WHEN with_imported THEN 'SELECT name, level, min(fault) AS fault FROM evaluation_faults GROUP BY ALL'
        ELSE 'SELECT NULL AS name, 0 AS level, NULL::VARCHAR AS fault LIMIT 0'
    END)) AS f ON f.name = r.name AND f.level = r.level
    WHERE len(cards) = 0 OR list_contains(cards, r.hardware)
        OR (r.hardware IS NULL AND r.cost IS NULL)
),

-- As in score, a problem's best sample is the fastest on the other side's card.
sides AS MATERIALIZED (
    SELECT s.*, json_extract(m.body, ['$.spec.tensors', '$.spec.scalars'])::VARCHAR AS inputs
    FROM held AS s
    LEFT JOIN (
        FROM stored_manifests
        WHERE kind = 'WorkloadCase'
            AND digest IN (SELECT workload_digest FROM held WHERE problem_sha256 IS NOT NULL)
    ) AS m ON m.digest = s.workload_digest AND s.problem_sha256 IS NOT NULL
    LEFT JOIN (
        SELECT DISTINCT own.id
        FROM held AS own
        JOIN held AS other ON other.is_base <> own.is_base AND other.pairing_key = own.pairing_key
        WHERE own.kind = 'evaluation' AND coalesce(same_card(own.hardware, other.hardware), own.passed)
    ) AS on_card ON on_card.id = s.id
    QUALIFY s.kind <> 'evaluation' OR row_number() OVER (
        PARTITION BY s.is_base, s.pairing_key
        ORDER BY on_card.id IS NULL, s.cost NULLS LAST, NOT s.passed, s.sample_id
    ) = 1
),

base AS (FROM sides WHERE is_base),

new AS (FROM sides WHERE NOT is_base),

candidates AS (
    SELECT
        b.id AS base_id,
        n.id AS new_id,
        'evaluation' IN (b.kind, n.kind) AND (b.prefix, b.name) <> (n.prefix, n.name) AS is_scored,
        same_card(b.hardware, n.hardware) AS is_same_card,
        CASE
            WHEN is_scored AND coalesce(b.fault, n.fault) IS NOT NULL THEN 'wrong level or unit'
            WHEN b.cost * n.cost > 0 AND b.rate_unit IS DISTINCT FROM n.rate_unit THEN 'other unit'
            ELSE why_unlike(
                is_same_card OR NOT (needs_same_gpu OR (is_scored AND b.kind <> n.kind)),
                b."precision" = n."precision" OR NOT (needs_same_precision OR is_scored),
                CASE WHEN is_scored THEN b.problem_sha256 = n.problem_sha256
                    -- Between two hosts, an edited problem is still the same workload if its inputs are.
                    ELSE b.operation = n.operation AND (b.inputs = n.inputs OR b.is_assumed OR n.is_assumed
                        OR (b.problem_sha256 = n.problem_sha256) IS NOT FALSE) IS TRUE
                END
            )
        END AS mismatch,
        coalesce(b.level, n.level) AS level,
        CASE WHEN b.problem_sha256 IS NOT NULL AND mismatch IS NULL THEN ln(b.cost / n.cost) END AS log_ratio,
        [
            mismatch IS NULL,
            b.implementation = n.implementation,
            is_same_card IS TRUE,
            is_same_card IS NOT FALSE,
            coalesce(b.uuid = n.uuid, false),
            coalesce(b.turn = n.turn, false)
        ] AS closeness,
        CASE
            WHEN NOT is_same_card THEN 'other GPU'
            WHEN b.implementation <> n.implementation AND b.turn = n.turn THEN 'other solution'
        END AS distance
    FROM base AS b
    JOIN new AS n ON n.pairing_key = b.pairing_key
    WHERE b.implementation = n.implementation
        OR NOT (b.is_bare AND n.is_bare AND b.kind = 'host' AND n.kind = 'host')
),

-- Two results pair only if each is the other's one closest candidate, so none counts twice.
judged AS (
    SELECT
        base_id,
        new_id,
        obstacle,
        obstacle IS NULL
            AND count(*) OVER (PARTITION BY base_id ORDER BY closeness DESC) = 1
            AND count(*) OVER (PARTITION BY new_id ORDER BY closeness DESC) = 1 AS is_pair,
        coalesce(obstacle, CASE
            WHEN closeness = max(closeness) OVER (PARTITION BY base_id)
                AND closeness = max(closeness) OVER (PARTITION BY new_id) THEN 'several results fit'
            ELSE distance
        END) AS reason,
        closeness
    FROM (
        SELECT *, coalesce(mismatch, CASE
            -- Another unit is off by 1,000, and no two cards are this far apart.
            WHEN abs(avg(log_ratio) OVER (PARTITION BY level)) > ln(300) THEN 'wrong level or unit'
        END) AS obstacle
        FROM candidates
    ) AS checked
),

matches AS (
    SELECT base_id, new_id, NULL::VARCHAR AS reason FROM judged WHERE is_pair
    UNION ALL
    SELECT id, NULL, coalesce(first(reason ORDER BY closeness DESC, reason), 'only in base')
    FROM base LEFT JOIN judged ON base_id = id
    GROUP BY id HAVING NOT coalesce(bool_or(is_pair), false)
    UNION ALL
    SELECT NULL, id, coalesce(first(reason ORDER BY closeness DESC, reason), 'only in new')
    FROM new LEFT JOIN judged ON new_id = id
    GROUP BY id HAVING NOT coalesce(bool_or(is_pair), false)
),

-- An unreadable record may not tell its workload, so it stands for all of its kernel that are missing.
spoilt AS (
    SELECT DISTINCT b.id
    FROM base AS b
    JOIN unreadable_results AS u ON u.subject IS NULL OR u.subject IN (b.pairing_key, b.operation)
    JOIN (SELECT DISTINCT kind, prefix, name, is_bare, implementation FROM new) AS n
        ON n.prefix = u.prefix AND n.name = u.name
    WHERE u.implementation IS NULL OR u.implementation = CASE
        WHEN b.is_bare AND n.is_bare AND b.kind = 'host' THEN b.implementation
        ELSE n.implementation
    END
),

pairs AS (
    SELECT
        m.base_id,
        m.new_id,
        CASE
            WHEN m.reason IN ('only in base', 'other GPU', 'other solution')
                AND m.base_id IN (SELECT id FROM spoilt) THEN 'unreadable in new'
            WHEN m.reason IS NOT NULL THEN m.reason
            WHEN (b.prefix, b.name) <> (n.prefix, n.name) AND b.implementation = n.implementation
                AND (floor(b.latency_ms * 1e6 + 0.5) = floor(n.latency_ms * 1e6 + 0.5) OR b.rate = n.rate)
                -- One file can hold many sittings of a host.
                AND ((b.raw_sha256 = n.raw_sha256 AND (b.host = n.host) IS NOT TRUE)
                    OR same_stamp(b.stamped_at, n.stamped_at))
                THEN 'carried over'
            WHEN b.cost / n.cost IS NOT NULL AND list_contains(b.flags || n.flags, 'includes_forward')
                THEN 'backward includes forward'
        END AS reason
    FROM matches AS m
    LEFT JOIN base AS b ON b.id = m.base_id
    LEFT JOIN new AS n ON n.id = m.new_id
),

described AS (
    SELECT
        m.base_id,
        m.new_id,
        coalesce(n.operation, b.operation) AS operation,
        coalesce(n.workload, b.workload) AS workload,
        coalesce(n.parameters, b.parameters) AS parameters,
        CASE WHEN m.reason IS NULL THEN b.cost / n.cost END AS ratio,
        CASE
            WHEN m.reason IS NOT NULL THEN 'unpaired'
            WHEN ratio IS NOT NULL THEN 'timed'
            WHEN b.cost IS NOT NULL OR (b.passed AND NOT n.passed) THEN 'stopped_passing'
            WHEN n.passed AND NOT b.passed THEN 'began_passing'
            ELSE 'unpaired'
        END AS outcome,
        CASE
            WHEN m.reason IS NOT NULL OR outcome <> 'unpaired' THEN m.reason
            WHEN b.passed THEN 'passed without a time'
            WHEN n.why_impossible IS NOT NULL THEN 'impossible time'
            ELSE 'failed in both'
        END AS reason,
        floor(b.latency_ms * 1e6 + 0.5)::BIGINT AS base_ns,
        floor(n.latency_ms * 1e6 + 0.5)::BIGINT AS new_ns,
        b.rate AS base_rate,
        n.rate AS new_rate,
        b.rate_unit AS base_unit,
        n.rate_unit AS new_unit,
        b.implementation AS base_implementation,
        n.implementation AS new_implementation,
        b.status AS base_status,
        n.status AS new_status,
        b.passed AS base_passed,
        n.passed AS new_passed,
        b.hardware AS base_gpu,
        n.hardware AS new_gpu,
        b."precision" AS base_precision,
        n."precision" AS new_precision,
        CASE
            WHEN b.problem_sha256 <> n.problem_sha256 AND NOT (b.is_assumed OR n.is_assumed)
                THEN 'differs'
            WHEN b.problem_sha256 <> n.problem_sha256
                OR (b.is_assumed AND n.is_outdated) OR (n.is_assumed AND b.is_outdated)
                THEN 'may differ'
        END AS problem_version,
        list_sort(list_distinct(coalesce(b.flags, []) || coalesce(n.flags, []))) AS flags,
        b.run_digest AS base_digest,
        n.run_digest AS new_digest,
        coalesce(b.predates_l2_flush, false) AS base_predates_l2_flush,
        coalesce(n.predates_l2_flush, false) AS new_predates_l2_flush,
        card_of_pair(b.hardware, n.hardware) AS gpu,
        coalesce(n.in_graph, b.in_graph, false) AS in_graph,
        b.peak_memory_mb AS base_mb,
        n.peak_memory_mb AS new_mb,
        -- Memory has rows of its own, which can be measured again while the time is carried over.
        CASE WHEN ratio IS NOT NULL OR (m.reason = 'carried over' AND abs(base_mb - new_mb) > 0.001)
            THEN base_mb / new_mb
        END AS memory_ratio,
        list_sort(list_distinct(CASE
            WHEN outcome <> 'unpaired' THEN [
                'base''s time is impossible and counts as failed, since ' || b.why_impossible,
                'new''s time is impossible and counts as failed, since ' || n.why_impossible,
                likeness_caveat('GPU', b.hardware, n.hardware, same_card(b.hardware, n.hardware)),
                likeness_caveat('precision', b."precision", n."precision", b."precision" = n."precision"),
                CASE WHEN b.kind <> n.kind AND coalesce(b."precision", n."precision") IS NULL
                    THEN 'the precision of the evaluation (--precision) and of the baselines is '
                        || 'unknown. KernelBench''s stock scripts time baselines in bf16 but '
                        || 'evaluate in fp32'
                END,
                'the problem version ' || CASE
                    WHEN b.is_assumed OR n.is_assumed THEN 'of a timing is only assumed'
                    WHEN b.problem_sha256 <> n.problem_sha256 THEN 'differs, though its inputs do not'
                END,
                CASE WHEN list_contains(b.flags, 'retired') OR list_contains(n.flags, 'retired')
                    THEN 'upstream has retired a timing'
                END,
                CASE WHEN b.is_excessive OR n.is_excessive
                    THEN 'KernelBench marked a result with excessive_speedup'
                END,
                CASE WHEN (b.kind = 'host' AND n.kind = 'evaluation' AND ratio > 10)
                    OR (b.kind = 'evaluation' AND n.kind = 'host' AND ratio < 0.1)
                    THEN 'the evaluation''s speedup is over 10, which often means that work was skipped'
                END,
                CASE WHEN ratio IS NOT NULL AND base_predates_l2_flush <> new_predates_l2_flush
                    THEN CASE WHEN base_predates_l2_flush THEN 'base' ELSE 'new' END
                        || ' was timed by the older method: only since 2025-12-15 does KernelBench '
                        || 'flush the L2 cache before each trial'
                END
            ]
            WHEN m.reason = 'wrong level or unit' THEN [b.fault, n.fault]
            ELSE []
        END)) AS caveats
    FROM pairs AS m
    LEFT JOIN base AS b ON b.id = m.base_id
    LEFT JOIN new AS n ON n.id = m.new_id
)

SELECT * EXCLUDE (base_id, new_id)
FROM (
    FROM described UNION ALL BY NAME FROM untimed_memory_pairs('both_sides', cards)
) AS every_row
ORDER BY operation, workload, parameters, base_id, new_id, base_implementation, gpu;
