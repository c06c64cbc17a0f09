FROM solution_projections WHERE name = ? ORDER BY operation, solution, hardware
