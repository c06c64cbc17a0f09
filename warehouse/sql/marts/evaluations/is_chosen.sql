-- Whether a list such as ['level1/19'] has that problem. A null list has every problem.
CREATE MACRO internal.is_chosen(chosen, level, problem) AS
chosen IS NULL OR list_contains(chosen::VARCHAR[], 'level' || level || '/' || problem);
