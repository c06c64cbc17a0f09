-- A number that grows with every change to what ranks are made from.
CREATE MACRO internal.rank_edits() AS
(SELECT count(*) + count(removed_by) FROM record_history)
+ (SELECT count(*) + count(removed_by) FROM board_history);
