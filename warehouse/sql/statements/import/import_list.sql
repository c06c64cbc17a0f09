SELECT
    kind,
    name,
    level,
    baseline_source || '/' || host,
    records,
    excluded,
    paths[1] || if(len(paths) > 1, ' and ' || (len(paths) - 1) || ' more', ''),
    imported_at
FROM imports
ORDER BY kind, name, level
