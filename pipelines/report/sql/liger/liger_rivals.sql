SELECT * RENAME (card AS gpu), count(*) OVER () AS total
FROM liger_summary
ORDER BY starts_with(host, 'ci/'), operation, pass <> 'full', pass, gpu, implementation, rival, host
LIMIT 50000;
