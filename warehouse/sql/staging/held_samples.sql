-- One row per sample of an imported evaluation.
-- key: scope, problem, sample_id
CREATE VIEW internal.held_samples AS FROM sample_history WHERE removed_by IS NULL;
