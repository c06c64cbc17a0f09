-- One row per version that an upstream record has had, with its card in the vocabulary.
-- key: version
CREATE VIEW internal.record_versions AS
SELECT
    r.* EXCLUDE (gpu, sitting_id),
    coalesce(r.sitting_id, r.host) AS sitting_id,
    r.gpu AS stated_gpu,
    c.gpu,
    c.gpu_variant,
    coalesce(c.card, r.gpu, r.hardware) AS card,
    r.removed_by IS NULL AS is_held,
    r.host IS NULL AS is_entry,
    list_contains(r.flags, 'retired') AS is_retired
FROM record_history AS r
LEFT JOIN cards AS c ON c.stated = coalesce(r.hardware, r.gpu);
