-- One row per sample that an imported evaluation's file holds, readable or not.
CREATE VIEW internal.every_sample AS
SELECT i.name, i.level, s.problem, s.sample_id, s.outcome
FROM held_samples AS s
JOIN imports AS i ON i.scope = s.scope
UNION ALL
SELECT name, level, problem, sample_id, 'unreadable' FROM unreadable_samples;
