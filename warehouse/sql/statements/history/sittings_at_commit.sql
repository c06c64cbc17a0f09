-- For each commit that $typed may mean, the sitting that it stands for. An exact name rules out the rest.
WITH spelled AS (
    SELECT
        *,
        coalesce("commit", short_name) AS own_name,
        CASE WHEN kind <> 'plain' AND ends_with($typed, '-' || kind)
            THEN left($typed, -len(kind) - 1) ELSE $typed
        END AS wanted
    FROM sittings
    WHERE source = $source AND machine = $machine
),

fitting AS (
    FROM spelled
    WHERE is_same_commit(own_name, wanted)
    QUALIFY rank() OVER (ORDER BY own_name <> wanted) = 1
)

SELECT own_name, sitting_id, host, "commit", "position", is_history, short_name
FROM fitting
QUALIFY row_number() OVER (PARTITION BY own_name ORDER BY kind <> 'plain', "position" DESC) = 1
ORDER BY "position";
