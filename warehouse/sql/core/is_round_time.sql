-- Whether a time is a whole quarter of an hour, as a day's midnight is in every zone.
CREATE MACRO internal.is_round_time(t) AS epoch_ms(t) % 900000 = 0;
