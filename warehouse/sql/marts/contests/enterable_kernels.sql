-- One row per source and operation that a team could enter now.
-- key: source, operation
CREATE VIEW internal.enterable_kernels AS
SELECT source, operation, max(kernel_id) AS kernel_id, max(collection) AS collection
FROM operations
WHERE is_current AND NOT is_import(source)
GROUP BY source, operation
-- A SOL kernel without an id is known only at second hand: NVIDIA does not list it.
HAVING source <> 'sol-execbench' OR max(kernel_id) IS NOT NULL;
