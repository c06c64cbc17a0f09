-- One row per imported evaluation, baseline mode and doubt about its scores. Every form of `score`
-- and the report print these beside the figures.
-- key: name, level, baseline, caveat
-- @baseline The baseline's mode; null for what concerns pass@k, or the evaluation as a whole.
CREATE VIEW evaluation_caveats AS
FROM score_caveats(NULL, true);
