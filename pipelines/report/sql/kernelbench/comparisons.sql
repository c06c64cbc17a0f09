-- The hosts, compiled modes and levels to choose from.
FROM compile_summary ORDER BY host, mode, collection NULLS FIRST;
