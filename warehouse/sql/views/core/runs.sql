-- One row per result that counts now; run_digest is its key. It includes KernelBench's deleted
-- files, flagged retired, and SOL results that their owners have since beaten.
CREATE VIEW runs AS
SELECT * FROM runs_as_of('infinity');
