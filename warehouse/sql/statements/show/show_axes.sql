-- Each axis of a workload, with the range of its sizes over the cases.
SELECT axis.key AS name, min(axis.value) AS least, max(axis.value) AS most
FROM (SELECT unnest(map_entries(axes)) AS axis FROM workload_versions WHERE workload_digest = $1)
GROUP BY axis.key
ORDER BY axis.key;
