-- The rows of a named CTE of block_rows that have a shape, with their work and their card's roofline.
-- @stored The row as it was given.
CREATE MACRO internal.block_work(chosen_rows) AS TABLE
WITH other_kinds AS (
    SELECT block, sizes[1] AS size_1, sizes[2] AS size_2
    FROM (SELECT block, unnest(other_kinds) AS sizes FROM shaped_blocks)
),

sized AS (
    SELECT
        b.source, b.operation, table_result_id(b, r) AS external_id, b.block, r AS stored,
        b.framework AS implementation, b.version, b.card, b.family, b.dtype, b.detail,
        r.size_1 + b.padding_1 AS size_1, r.size_2 + b.padding_2 AS size_2,
        r.size_3 + b.padding_3 AS size_3, r.size_4 + b.padding_4 AS size_4,
        r.size_5 + b.padding_5 AS size_5, r.size_6 + b.padding_6 AS size_6,
        r.size_7 + b.padding_7 AS size_7,
        r.latency_ns, b.activation_bytes, b.weight_bytes, b.reads_all,
        b.flops_per_ns, b.bytes_per_ns, b.cache_bytes
    FROM (FROM query_table(chosen_rows)) AS r
    JOIN shaped_blocks AS b ON b.block = r.block
    ANTI JOIN other_kinds AS o ON o.block = r.block AND o.size_1 = r.size_1 AND o.size_2 = r.size_2
)

SELECT
    * EXCLUDE (activation_bytes, weight_bytes),
    shape_flops(s) AS flops,
    shape_bytes(s, activation_bytes, weight_bytes) AS bytes
FROM sized AS s
-- Some files time a product of no rows, which need not even read its weights.
WHERE flops > 0;
