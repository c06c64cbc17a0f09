-- Kernels' own steps before the machine's shifts, and the newest first.
SELECT * EXCLUDE ("position", changed_workloads)
FROM steps
WHERE source = $source AND machine = $machine
ORDER BY cause, "position" DESC, card, operation, implementation, metric DESC, unit;
