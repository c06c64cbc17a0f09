FROM evaluation_speedups WHERE name = ? AND level = ? ORDER BY baseline, problem
