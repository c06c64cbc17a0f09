FROM evaluation_samples WHERE name = ? AND level = ?
