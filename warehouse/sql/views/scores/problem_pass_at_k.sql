-- One row per imported evaluation, problem of its level and k, from 1 to n, the number of sample
-- ids in the level's file.
-- @name The evaluation's name.
-- @level The KernelBench level.
-- @problem The problem's number within its level.
-- @k How many samples are drawn.
-- @chance The chance that one of k samples, drawn without replacement, is correct:
--   1 - C(n - correct, k) / C(n, k). A correct sample need not be timed. A missing or unreadable
--   one counts as wrong.
CREATE VIEW problem_pass_at_k AS
FROM pass_chances(NULL);
