-- Two sides, named as for `kernelrank compare`, paired by workload: one row per pair, and per
-- result that has no partner. outcome is timed, began_passing, stopped_passing, or unpaired with a
-- reason. ratio is base time over new time: above 1, new is faster. An unknown name is an error.
CREATE MACRO comparison(base_side, new_side) AS TABLE
WITH base AS MATERIALIZED (FROM side_results(base_side)),

new AS MATERIALIZED (FROM side_results(new_side)),

shapes AS (
    SELECT DISTINCT ON (o.raw_sha256)
        o.raw_sha256 AS problem_sha256,
        json_extract(m.body, ['$.spec.tensors', '$.spec.scalars'])::VARCHAR AS inputs
    FROM operation_history AS o
    JOIN manifest_store AS m ON m.digest = o.workload_digest
    WHERE o.raw_sha256 IN (SELECT problem_sha256 FROM base UNION SELECT problem_sha256 FROM new)
    ORDER BY o.raw_sha256, o.added_by DESC
),

-- An edited problem is still the same workload if its inputs are.
candidates AS (
    SELECT
        b.id AS base_id,
        n.id AS new_id,
        CASE
            WHEN b.operation <> n.operation
                AND NOT (b.kind = 'evaluation' AND b.is_assumed)
                AND NOT (n.kind = 'evaluation' AND n.is_assumed) THEN 'other problem version'
            WHEN b.problem_sha256 <> n.problem_sha256 AND NOT (b.is_assumed OR n.is_assumed)
                AND NOT coalesce(bs.inputs = ns.inputs, false) THEN 'other problem version'
        END AS obstacle,
        [
            obstacle IS NULL,
            b.implementation = n.implementation,
            coalesce(b.uuid = n.uuid, false),
            coalesce(b.turn = n.turn, false),
            coalesce(b.hardware = n.hardware, false)
        ] AS closeness,
        CASE
            WHEN b.hardware <> n.hardware AND b.kind = 'host' THEN 'other GPU'
            WHEN b.implementation <> n.implementation AND b.turn = n.turn THEN 'other solution'
        END AS distance
    FROM base AS b
    JOIN new AS n ON n.pairing_key = b.pairing_key
    LEFT JOIN shapes AS bs ON bs.problem_sha256 = b.problem_sha256
    LEFT JOIN shapes AS ns ON ns.problem_sha256 = n.problem_sha256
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
    FROM candidates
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

described AS (
    SELECT
        coalesce(n.operation, b.operation) AS operation,
        coalesce(n.workload, b.workload) AS workload,
        coalesce(n.parameters, b.parameters) AS parameters,
        b.latency_ms / n.latency_ms AS ratio,
        CASE
            WHEN ratio IS NOT NULL THEN 'timed'
            WHEN b.passed AND NOT n.passed THEN 'stopped_passing'
            WHEN n.passed AND NOT b.passed THEN 'began_passing'
            ELSE 'unpaired'
        END AS outcome,
        CASE
            WHEN m.reason IN ('only in base', 'other GPU', 'other solution')
                AND m.base_id IN (SELECT id FROM spoilt) THEN 'unreadable in new'
            WHEN m.reason IS NOT NULL OR outcome <> 'unpaired' THEN m.reason
            WHEN b.passed THEN 'passed without a time'
            ELSE 'failed in both'
        END AS reason,
        floor(b.latency_ms * 1e6 + 0.5)::BIGINT AS base_ns,
        floor(n.latency_ms * 1e6 + 0.5)::BIGINT AS new_ns,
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
        coalesce(n.predates_l2_flush, false) AS new_predates_l2_flush
    FROM matches AS m
    LEFT JOIN base AS b ON b.id = m.base_id
    LEFT JOIN new AS n ON n.id = m.new_id
    ORDER BY operation, workload, parameters, m.base_id, m.new_id
)

FROM described;
