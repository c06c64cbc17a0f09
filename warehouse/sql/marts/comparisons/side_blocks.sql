-- The blocks that each of two sides holds. It is an error if a name fits no side, or several.
-- @grid Equal for blocks whose results are of one shape if their sizes are equal.
-- @turn Decides between kernel sources that are equally fast.
CREATE MACRO internal.side_blocks(base_side, new_side) AS TABLE
WITH asked AS (SELECT true AS is_base, base_side AS side UNION ALL SELECT false, new_side),

named AS MATERIALIZED (
    SELECT *
    FROM (SELECT *, concat_ws('/', system, framework, version) AS name FROM counted_blocks) AS b
    CROSS JOIN asked
    WHERE side IN (name, source || '/' || name)
        OR side IN (name || ':' || kernel_source, source || '/' || name || ':' || kernel_source)
),

meanings AS (
    SELECT side, list_sort(list_distinct(list(source || '/' || name))) AS full_names
    FROM asked LEFT JOIN named USING (side)
    GROUP BY side
)

SELECT
    *,
    dense_rank() OVER (ORDER BY operation, label_names, label_1, label_2, size_names)::INTEGER AS grid,
    row_number() OVER (ORDER BY kernel_source, block)::INTEGER AS turn
FROM named
UNION ALL BY NAME
SELECT NULL AS turn
FROM meanings
WHERE is_misnamed(side, full_names, 'framework''s version on a system', NULL);
