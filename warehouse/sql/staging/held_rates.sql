-- One row per rate that counts now, with its card in the vocabulary.
-- key: source, sitting_id, workload_digest, implementation, hardware, unit
CREATE VIEW internal.held_rates AS
SELECT r.*, coalesce(c.card, r.hardware) AS card
FROM rate_history AS r
LEFT JOIN cards AS c ON c.stated = r.hardware
WHERE r.removed_by IS NULL;
