-- How do I cite this result? One row per run digest ever stored, with a BibTeX entry that holds the
-- exact figure, the digest, the source's credit, and the dates of measurement and retrieval.
-- key: run_digest
-- @counts Whether this digest is in all_runs now.
-- @citation_key The entry's key.
-- @bibtex The entry. Text from upstream is escaped for LaTeX.
CREATE VIEW citations AS
WITH worded AS (
    SELECT
        *,
        'kernelrank:' || run_digest[8:19] AS citation_key,
        -- In UTC, whatever the client's zone.
        epoch_ms(epoch_ms(CASE
            WHEN NOT list_contains(flags, 'future_dated') THEN measured_at
        END))::DATE AS measured,
        epoch_ms(epoch_ms(retrieved_at))::DATE AS retrieved,
        rtrim(rtrim(printf('%d.%06d', latency_ns // 1000000, latency_ns % 1000000), '0'), '.') AS ms
    FROM run_details
)

SELECT
    run_digest,
    counts,
    source,
    citation_key,
    concat_ws(
        ',' || chr(10),
        '@misc{' || citation_key,
        '  author = {{' || latex_text(publisher) || '}}',
        '  title = {{' || latex_text(concat(
            operation, ' (' || workload || ')', ': ', implementation, ' on ', card,
            ' (' || coalesce(host_label, 'stack ' || stack) || ')', ', ', ms, ' ms'
        )) || '}}',
        '  howpublished = {' || latex_text(source_title || ', result ' || id_label) || '}',
        '  year = {' || year(coalesce(measured, retrieved)) || '}',
        '  date = {' || measured || '}',
        '  url = {' || nullif(regexp_replace(url, '[{}\\\pC\pZ]', '', 'g'), '') || '}',
        '  urldate = {' || retrieved || '}',
        '  note = {' || latex_text(concat_ws(
            '. ',
            (SELECT string_agg(rtrim(caveat, '.'), '. ' ORDER BY caveat) FROM folder_caveats),
            'Digest ' || run_digest,
            'Measured ' || measured,
            'Retrieved ' || retrieved || ' with kernelrank'
                || CASE WHEN list_contains(flags, 'second_hand') THEN ', from KernelIndex' ELSE '' END,
            CASE
                WHEN reason IS NOT NULL THEN 'Since excluded as ' || reason
                WHEN newest_digest IS NULL THEN 'Since removed'
                WHEN rank IS NULL THEN 'Since revised'
                WHEN list_contains(flags, 'retired') THEN 'Since deleted upstream'
            END,
            'Terms: ' || licence
        )) || '}'
    ) || chr(10) || '}' AS bibtex,
    external_id,
    flags
FROM worded;
