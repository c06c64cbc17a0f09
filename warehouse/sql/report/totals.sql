SELECT
    (SELECT max(published_at) FROM ingests) AS published_at,
    (SELECT count(*) FROM runs WHERE source <> 'local') AS results,
    (SELECT count(*) FROM operations WHERE source = 'sol-execbench' AND is_current) AS kernels,
    (SELECT count(DISTINCT user_id) FROM runs) AS teams,
    (SELECT count(DISTINCT host) FROM runs WHERE source = 'kernelbench') AS hosts;
