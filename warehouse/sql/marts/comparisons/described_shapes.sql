-- Rows of paired_shapes, with their text. The arguments name CTEs, of those rows, of counted_blocks
-- and of block_pairs, so that a caller who needs them too works each out once.
CREATE MACRO internal.described_shapes(shape_rows, held_blocks, paired_blocks) AS TABLE
SELECT
    own.operation,
    own.dtype,
    shape_of(own, s) AS parameters,
    CASE WHEN s.outcome = 'timed' THEN s.base_ns / s.new_ns END AS ratio,
    s.outcome,
    s.reason,
    s.base_ns,
    s.new_ns,
    b.kernel_source AS base_implementation,
    n.kernel_source AS new_implementation,
    b.hardware AS base_gpu,
    n.hardware AS new_gpu,
    p.base_method,
    p.new_method,
    CASE WHEN b.block IS NOT NULL THEN table_result_id(b, s) END AS base_id,
    CASE WHEN n.block IS NOT NULL THEN table_result_id(n, s) END AS new_id,
    coalesce(p.caveats, []) AS caveats
FROM (FROM query_table(shape_rows)) AS s
JOIN (FROM query_table(held_blocks)) AS own ON own.block = coalesce(s.new_block, s.base_block)
LEFT JOIN (FROM query_table(held_blocks)) AS b ON b.block = s.base_block
LEFT JOIN (FROM query_table(held_blocks)) AS n ON n.block = s.new_block
LEFT JOIN (FROM query_table(paired_blocks)) AS p
    ON p.base_block = s.base_block AND p.new_block = s.new_block;
