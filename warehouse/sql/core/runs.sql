-- One row per result that counts today. In a contest that is every entry, also one that its owner
-- has since beaten, and a GPU MODE submission has a run for each of its workloads.
-- Timings that upstream has deleted are only in all_runs.
-- key: run_digest
CREATE VIEW runs AS FROM runs_as_of('infinity');
