-- What a team could enter. Less its holdings, this is its part of kernels_not_entered, which whole
-- is teams times kernels.
SELECT source, operation, collection
FROM enterable_kernels
WHERE source IN (SELECT source FROM teams)
ORDER BY source, collection, operation;
