-- One row per imported evaluation whose level, unit or version is plainly wrong, so that none of its times
-- can be compared.
CREATE VIEW internal.evaluation_faults AS
SELECT name, level, fault FROM level_faults
UNION ALL
SELECT DISTINCT name, level, why_left_out FROM evaluation_pairs WHERE is_implausible;
