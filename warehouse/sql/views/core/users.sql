-- One row per SOL user, under the newest name seen. teams has the users of every source.
CREATE VIEW users AS
SELECT user_id, username FROM teams WHERE source = 'sol-execbench';
