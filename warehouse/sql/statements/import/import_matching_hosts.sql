-- The hosts that timed most of the problems of an evaluation's version, the best first.
SELECT r.host
FROM evaluated_problem_history AS e
JOIN operations AS o ON o.operation = e.operation AND o.raw_sha256 = e.problem_sha256
JOIN runs AS r ON r.source = o.source AND r.workload_digest = o.workload_digest
WHERE e.scope = ? AND e.removed_by IS NULL
GROUP BY r.host
QUALIFY 2 * count(DISTINCT e.problem) > max(count(DISTINCT e.problem)) OVER ()
ORDER BY count(DISTINCT e.problem) DESC, r.host
