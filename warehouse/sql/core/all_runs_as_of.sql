-- all_runs, as the warehouse held it at time t. Give t a zone, as in '2026-11-24 12:00:00Z'.
CREATE MACRO all_runs_as_of(t) AS TABLE SELECT * EXCLUDE (version, scope) FROM counted_as_of(t);
