-- One row per imported evaluation whose level or unit is plainly wrong, so that none of its times
-- can be compared. Internal.
-- @name The evaluation's name.
-- @level The level that it was imported as.
-- @fault What is wrong, in words.
CREATE VIEW evaluation_faults AS
SELECT name, level, fault FROM level_faults
UNION ALL
SELECT name, level, min(why_left_out) FILTER (WHERE starts_with(why_left_out, 'the unit')) AS fault
FROM evaluation_pairs
GROUP BY name, level
HAVING fault IS NOT NULL AND count(why_left_out) = count(*);
