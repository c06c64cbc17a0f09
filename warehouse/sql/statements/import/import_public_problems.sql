SELECT operation || '.py', raw_sha256, min(problem_uri)
FROM operations
WHERE source = 'kernelbench'
GROUP BY ALL
