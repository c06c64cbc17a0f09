-- One row per row of a kernel's official board, as last accepted, reference rows included.
-- key: source, kernel_id, card, stack, username, submission_id
CREATE VIEW boards AS
SELECT
    b.kernel_id,
    b.operation,
    b.gpu,
    b.card,
    b.stack,
    b.board_rank,
    b.record_key IS NULL AS is_reference,
    b.submission_id,
    b.user_id,
    coalesce(u.username, b.username) AS username,
    b.sol_score,
    b.latency_ns,
    b.submitted_at,
    b.source
FROM board_versions AS b
LEFT JOIN teams AS u ON u.source = b.source AND u.user_id = b.user_id
WHERE b.is_held;
