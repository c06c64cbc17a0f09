-- Whether two time stamps are one, though a spreadsheet may have cut the seconds of either or left
-- day and month to be guessed.
CREATE MACRO internal.same_stamp(a, b) AS
strftime(timezone('UTC', a), '%Y %m %d %H:%M') IN (
    strftime(timezone('UTC', b), '%Y %m %d %H:%M'), strftime(timezone('UTC', b), '%Y %d %m %H:%M')
)
AND (epoch_ms(a) % 60000 IN (0, epoch_ms(b) % 60000) OR epoch_ms(b) % 60000 = 0);
