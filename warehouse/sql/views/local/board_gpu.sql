-- A card's name as boards spell it, whether or not the trace names its maker. Internal.
CREATE MACRO board_gpu(card) AS
'NVIDIA ' || regexp_replace(upper(trim(card)), '^NVIDIA[ _]', '');
