-- Whether a KernelBench timing of that date is by the older method. Pull request 89 began to flush
-- the L2 cache before each trial.
CREATE MACRO internal.before_l2_flush(measured_at) AS
measured_at < '2025-12-15 17:34:48-08'::TIMESTAMPTZ;
