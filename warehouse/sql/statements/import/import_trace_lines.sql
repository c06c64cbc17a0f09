FROM trace_lines WHERE name = ? ORDER BY "position", line
