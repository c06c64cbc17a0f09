-- Until format 3, tags held the swept parameter, which is now in workload_history.
SELECT * REPLACE (CASE WHEN collection = 'Liger' THEN [] ELSE tags END AS tags)
FROM operation_history
