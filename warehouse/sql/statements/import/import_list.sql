SELECT
    i.kind,
    CASE WHEN i.kind NOT IN ('eval', 'trace') THEN coalesce(h.label, i.name) ELSE i.name END,
    i.level,
    i.baseline_source || '/' || i.host,
    i.records,
    i.excluded,
    coalesce(format('{:,} sitting{}, lately ', i.sittings, if(i.sittings = 1, '', 's')), '')
        || i.paths[1] || if(len(i.paths) > 1, ' and ' || (len(i.paths) - 1) || ' more', ''),
    i.imported_at
FROM imports AS i
LEFT JOIN host_labels AS h ON h.source = 'local' AND h.host = i.name
ORDER BY i.kind, i.name, i.level
