-- A row belongs to the one user who has ever had its name.
UPDATE offered SET user_id = sole.user_id
FROM (
    SELECT username, min(user_id) AS user_id FROM names_had GROUP BY username HAVING count(*) = 1
) AS sole
WHERE sole.username = offered.implementation;

-- Each row that a board has had, with the last time at which it is sure to have stood there. A
-- night on which the board failed, was empty or was held back vouches for nothing.
CREATE OR REPLACE TEMP TABLE board_rows AS
WITH shown AS (
    SELECT *, coalesce(removed_by, $ingest + 1) AS gone_by
    FROM board_history WHERE source = $source AND user_id IS NOT NULL
),

nights AS (FROM ingest_log WHERE source = $source),

doubts AS (
    SELECT DISTINCT ingest_id, scope FROM notice_log SEMI JOIN nights USING (ingest_id)
    WHERE level = 'failure' OR kind IN ('held', 'empty')
),

good_nights AS (
    SELECT boards.scope, nights.ingest_id, nights.started_at
    FROM (SELECT DISTINCT scope FROM shown) AS boards
    CROSS JOIN nights
    ANTI JOIN doubts ON doubts.ingest_id = nights.ingest_id
        AND (doubts.scope = $source OR starts_with(boards.scope, doubts.scope || '/'))
)

SELECT shown.*, greatest(added.started_at, good.started_at) AS stood_at
FROM shown
JOIN nights AS added ON added.ingest_id = shown.added_by
ASOF LEFT JOIN good_nights AS good ON good.scope = shown.scope AND good.ingest_id < shown.gone_by;

-- A board shows each user's best, so it cannot have held a result that is better in both figures.
-- Past boards count too: a removed result does not return when another overtakes it.
WITH placed AS MATERIALIZED (
    SELECT offered.record_key, user_id, sol_score, latency_ns, observed_at, boards.scope
    FROM offered
    JOIN (SELECT DISTINCT scope, operation, gpu, stack FROM board_rows) AS boards
        USING (operation, gpu, stack)
    WHERE reason IS NULL
),

ceilings AS (
    SELECT placed AS own, b AS board_row FROM placed JOIN board_rows AS b USING (scope, user_id)
    UNION ALL
    SELECT placed, b FROM placed JOIN board_rows AS b USING (scope) WHERE b.board_rank = 1
),

-- A board can lack a row for a night, and then tells nothing of the results that this row beats.
lasting AS (
    SELECT
        scope,
        any_value(user_id) AS user_id,
        arg_max(sol_score, added_by) AS sol_score,
        min(added_by) AS since
    FROM board_rows
    GROUP BY scope, record_key
    HAVING bool_or(removed_by IS NULL)
)

UPDATE offered SET
    reason = 'withdrawn',
    detail = 'a later board''s best, of its author or of all, is slower and scores less'
WHERE record_key IN (
    SELECT own.record_key
    FROM ceilings
    ANTI JOIN lasting ON lasting.scope = own.scope AND lasting.user_id = own.user_id
        AND lasting.sol_score >= own.sol_score AND lasting.since < board_row.gone_by
    WHERE board_row.stood_at > own.observed_at
        AND own.sol_score > board_row.sol_score AND own.latency_ns < board_row.latency_ns
);

-- A row whose name several users have had may be that of the one who holds the record.
WITH unsure AS (
    SELECT DISTINCT operation, comparison_key, implementation AS username
    FROM offered
    WHERE reason IS NULL AND user_id IS NULL AND implementation IN (SELECT username FROM names_had)
),

entries AS (
    SELECT operation, comparison_key, user_id, implementation, latency_ns, observed_at, external_id
    FROM record_history
    WHERE source = $source AND reason IS NULL AND removed_by IS NULL AND 'second_hand' NOT IN flags
    UNION ALL
    SELECT operation, comparison_key, user_id, implementation, latency_ns, observed_at, external_id
    FROM offered
    WHERE reason IS NULL
),

holders AS (
    SELECT
        operation, comparison_key, username,
        arg_min_null(user_id, (latency_ns, observed_at, external_id)) AS user_id
    FROM unsure
    JOIN entries USING (operation, comparison_key)
    WHERE user_id IS NOT NULL OR implementation <> username
    GROUP BY operation, comparison_key, username
)

UPDATE offered SET flags = list_append(flags, 'shared_name')
FROM (FROM holders SEMI JOIN names_had USING (user_id, username)) AS namesake
WHERE offered.reason IS NULL AND offered.user_id IS NULL
    AND offered.implementation = namesake.username
    AND offered.operation = namesake.operation AND offered.comparison_key = namesake.comparison_key;
