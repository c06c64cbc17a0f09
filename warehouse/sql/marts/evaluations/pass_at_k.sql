-- One row per imported evaluation, level and k, up to the number of sample ids in its file:
-- pass@k by the unbiased estimator. It needs no baseline.
-- key: name, level, k
-- @k How many samples are drawn of each problem.
-- @share The expected share of problems with a correct sample among k.
-- @problems Number of the level's problems. A sample that is missing has failed.
CREATE VIEW pass_at_k AS
SELECT name, level, k, avg(chance ORDER BY problem) AS share, count(*) AS problems
FROM pass_chances(NULL)
GROUP BY name, level, k;
