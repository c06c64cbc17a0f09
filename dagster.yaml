# Dagster reads this from DAGSTER_HOME only, so kernelrank copies it to <data dir>/dagster.
telemetry:
  enabled: false
nux:
  enabled: false

# So that Terminate also stops a run that `kernelrank ingest` started.
run_launcher:
  module: pipelines.orchestration.launcher
  class: Launcher

# Runs are not limited to one at a time: the data folder's lock makes them take turns, and a run
# left STARTED by a power cut would block a queue of one.
run_monitoring:
  enabled: true
  max_runtime_seconds: 21600

retention:
  schedule:
    purge_after_days: 30
  sensor:
    purge_after_days: 1

# Progress goes to the run's event log instead of captured output files.
compute_logs:
  module: dagster._core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager
python_logs:
  managed_python_loggers: [kernelrank]
  python_log_level: INFO
