-- A folder of an earlier release has no steps until it is next published.
SELECT source || '/' || machine AS machine FROM searched_machines ORDER BY ALL;
