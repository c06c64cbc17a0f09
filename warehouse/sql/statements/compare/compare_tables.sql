-- Two sides of whole tables, summed up in one row of three lists, so that they are paired once.
WITH shapes AS MATERIALIZED (
    FROM paired_shapes($base, $new, $operation::VARCHAR, $dtype::VARCHAR, $cards::VARCHAR[])
),

blocks AS MATERIALIZED (FROM counted_blocks),

methods AS MATERIALIZED (FROM block_pairs($base, $new)),

-- There are few pairs of blocks, so their text is joined only to sums.
sums AS MATERIALIZED (
    SELECT s.* EXCLUDE (base_block, new_block), p.base_method, p.new_method, p.caveats,
        own.operation, own.dtype, card_of_pair(b.hardware, n.hardware) AS gpu
    FROM (
        SELECT
            base_block, new_block, outcome, reason,
            count(base_ns) AS base_results,
            count(new_ns) AS new_results,
            count(*) AS lines,
            -- Exact, so that the order in which threads add does not move the last digits.
            sum(round(ln(base_ns / new_ns) * 1e15)::BIGINT) AS logs,
            count(*) FILTER (WHERE new_ns < base_ns) AS faster,
            count(*) FILTER (WHERE new_ns > base_ns) AS slower
        FROM shapes
        GROUP BY ALL
    ) AS s
    JOIN blocks AS own ON own.block = coalesce(s.new_block, s.base_block)
    LEFT JOIN blocks AS b ON b.block = s.base_block
    LEFT JOIN blocks AS n ON n.block = s.new_block
    LEFT JOIN methods AS p ON p.base_block = s.base_block AND p.new_block = s.new_block
),

operations AS (
    SELECT
        operation, dtype, gpu, base_method, new_method,
        sum(lines)::BIGINT AS pairs,
        exp(sum(logs) / 1e15 / pairs) AS geomean,
        sum(faster) FILTER (WHERE outcome = 'timed')::BIGINT AS faster,
        sum(slower) FILTER (WHERE outcome = 'timed')::BIGINT AS slower,
        list_sort(list_distinct(flatten(list(caveats)))) AS caveats
    FROM sums
    WHERE outcome <> 'unpaired'
    GROUP BY operation, dtype, gpu, base_method, new_method
),

unpaired AS (
    SELECT
        operation, dtype, reason,
        sum(base_results)::BIGINT AS base_results,
        sum(new_results)::BIGINT AS new_results
    FROM sums
    WHERE outcome = 'unpaired'
    GROUP BY operation, dtype, reason
),

-- The largest wins and losses of each operation and type, and the first few of each reason.
chosen AS (
    SELECT unnest(min_by(s, [
        -abs(ln(coalesce(base_ns / new_ns, 1))),
        own.block, size_1, size_2, size_3, size_4, size_5, size_6, size_7
    ], $limit), recursive := true)
    FROM shapes AS s
    JOIN blocks AS own ON own.block = coalesce(s.new_block, s.base_block)
    WHERE outcome = 'unpaired' OR (outcome = 'timed' AND base_ns <> new_ns)
    GROUP BY reason, CASE WHEN reason IS NULL THEN (operation, dtype, base_ns > new_ns) END
),

examples AS (
    SELECT * EXCLUDE (base_method, new_method), card_of_pair(base_gpu, new_gpu) AS gpu
    FROM described_shapes('chosen', 'blocks', 'methods')
)

SELECT
    (SELECT coalesce(list(o ORDER BY o), []) FROM operations AS o),
    (SELECT coalesce(list(u ORDER BY u), []) FROM unpaired AS u),
    (SELECT coalesce(list(e ORDER BY operation, dtype, ratio, reason, base_id, new_id), []) FROM examples AS e)
