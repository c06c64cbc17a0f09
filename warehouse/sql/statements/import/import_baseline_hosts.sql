-- Imported hosts come first.
SELECT DISTINCT source, host, label
FROM problem_baselines
JOIN host_labels USING (source, host)
ORDER BY source <> 'local', host
