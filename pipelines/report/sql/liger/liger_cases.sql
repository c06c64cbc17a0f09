-- What the workloads of Liger's rows in results.sql stand for.
SELECT
    substr(workload_digest, 8, 12) AS workload,
    operation,
    pass,
    parameters,
    x_name,
    max(x_label) AS x_label,
    x_value,
    CASE WHEN x > 0 AND isfinite(x) THEN x END AS size
FROM liger_runs
GROUP BY workload_digest, operation, pass, parameters, x_name, x_value, x
ORDER BY operation, pass <> 'full', pass, parameters, x_name, x, x_value, workload;
