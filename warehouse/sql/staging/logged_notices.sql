-- One row per failure or warning, as it was noted.
CREATE VIEW internal.logged_notices AS FROM notice_log;
