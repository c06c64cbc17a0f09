-- One row per name under which a trace may give one of today's kernels. FlashInfer-Bench's own
-- harness writes them without the board's number.
-- key: definition
CREATE VIEW internal.trace_kernels AS
WITH kernels AS (
    SELECT DISTINCT operation, collection FROM operations
    WHERE source = 'sol-execbench' AND is_current
)

SELECT operation AS definition, operation FROM kernels
UNION
SELECT regexp_replace(operation, '^\d+_', '') AS definition, min(operation) AS operation
FROM kernels
WHERE collection = 'FlashInfer-Bench'
GROUP BY definition
HAVING count(*) = 1 AND definition NOT IN (SELECT operation FROM kernels);
