-- runs, together with the timings that upstream has deleted, which have retired among their flags.
-- key: run_digest
CREATE VIEW all_runs AS FROM all_runs_as_of('infinity');
