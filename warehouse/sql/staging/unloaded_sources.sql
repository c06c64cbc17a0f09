-- One row per source whose newest ingests could not be loaded.
CREATE VIEW internal.unloaded_sources AS FROM load_faults;
