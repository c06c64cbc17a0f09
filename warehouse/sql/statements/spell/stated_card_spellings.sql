SELECT stated FROM (
    SELECT unnest([hardware, gpu]) AS stated FROM (SELECT DISTINCT hardware, gpu FROM record_history)
    UNION SELECT gpu FROM board_history
    UNION SELECT gpu FROM collection_history
    UNION SELECT hardware FROM untimed_memory_history
    UNION SELECT hardware FROM sample_history
    UNION SELECT hardware FROM trace_history
)
WHERE stated IS NOT NULL
ORDER BY stated
