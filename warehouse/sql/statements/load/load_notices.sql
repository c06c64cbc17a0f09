-- The same drift in every kernel is one notice.
INSERT INTO notice_log
SELECT added_by, level, kind, min(scope), message FROM staged_notices GROUP BY ALL;
