-- runs, as the warehouse held it at time t. Give t a zone, as in '2026-11-24 12:00:00Z'.
CREATE MACRO runs_as_of(t) AS TABLE
SELECT * FROM all_runs_as_of(t) WHERE NOT list_contains(flags, 'retired');
