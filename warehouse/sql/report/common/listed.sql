-- What a team could enter. Less its holdings, this is its part of kernels_not_entered, which whole
-- is teams times kernels.
SELECT source, operation, max(collection) AS collection
FROM operations
WHERE is_current AND source IN (SELECT source FROM teams)
GROUP BY source, operation
HAVING source <> 'sol-execbench' OR max(kernel_id) IS NOT NULL
ORDER BY source, collection, operation;
