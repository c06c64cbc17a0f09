# An instance for several workers. Copy it to DAGSTER_HOME, which has one path on every machine.
storage:
  postgres:
    postgres_url:
      env: DAGSTER_POSTGRES_URL

telemetry:
  enabled: false
nux:
  enabled: false

# The last resort, for a step that hangs: kernelrank itself ends a run whose worker has died.
# Runs are not limited to one at a time, or such a run would hold up the next.
run_monitoring:
  enabled: true
  max_runtime_seconds: 21600

retention:
  schedule:
    purge_after_days: 30
  sensor:
    purge_after_days: 1

# Progress goes to the shared event log instead of files on each worker.
compute_logs:
  module: dagster._core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager
python_logs:
  managed_python_loggers: [kernelrank]
  python_log_level: INFO
