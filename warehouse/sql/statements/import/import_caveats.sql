SELECT baseline, caveat FROM evaluation_caveats WHERE name = ? AND level = ?
ORDER BY baseline NULLS FIRST, caveat
