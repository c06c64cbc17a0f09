-- The rows of paired_results for base's peak memories where either side has no time to go with its
-- figure. They pair apart, and on one card, so that they take no time's partner. side_rows names a
-- table of side_results.
CREATE MACRO internal.untimed_memory_pairs(side_rows, cards) AS TABLE
WITH sides AS NOT MATERIALIZED (FROM query_table(side_rows)),

memories AS (
    SELECT is_base, is_bare, prefix, name, implementation, pairing_key, operation, workload,
        parameters, hardware, peak_memory_mb, stamped_at, true AS is_timed
    FROM sides
    WHERE peak_memory_mb IS NOT NULL
    UNION ALL
    SELECT DISTINCT s.is_base, s.is_bare, s.prefix, s.name, m.implementation, m.workload_digest,
        m.operation, m.workload, m.parameters, m.hardware, m.peak_memory_mb, m.measured_at, false
    FROM held_untimed_memory AS m
    JOIN (SELECT DISTINCT is_base, is_bare, prefix, name, implementation FROM sides) AS s
        ON s.prefix = m.source AND s.name = m.sitting_id
        AND (s.is_bare OR s.implementation = m.implementation)
    WHERE m.peak_memory_mb > 0
),

chosen AS (FROM memories WHERE len(cards) = 0 OR list_contains(cards, hardware))

SELECT
    b.operation,
    b.workload,
    b.parameters,
    'unpaired' AS outcome,
    CASE
        WHEN (b.prefix, b.name) <> (n.prefix, n.name) AND b.implementation = n.implementation
            AND abs(b.peak_memory_mb - n.peak_memory_mb) <= 0.001
            AND same_stamp(b.stamped_at, n.stamped_at) THEN 'carried over'
        ELSE 'memory without a time'
    END AS reason,
    b.implementation AS base_implementation,
    n.implementation AS new_implementation,
    b.hardware AS base_gpu,
    n.hardware AS new_gpu,
    card_of_pair(b.hardware, n.hardware) AS gpu,
    b.peak_memory_mb AS base_mb,
    n.peak_memory_mb AS new_mb,
    CASE WHEN reason <> 'carried over' THEN base_mb / new_mb END AS memory_ratio,
    false AS in_graph,
    []::VARCHAR[] AS flags,
    []::VARCHAR[] AS caveats
FROM (FROM chosen WHERE is_base) AS b
LEFT JOIN (FROM chosen WHERE NOT is_base) AS n
    ON n.pairing_key = b.pairing_key AND same_card(b.hardware, n.hardware) IS NOT FALSE
    AND (b.implementation = n.implementation OR NOT (b.is_bare AND n.is_bare))
WHERE NOT (b.is_timed AND n.is_timed IS NOT FALSE);
