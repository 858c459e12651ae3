-- A period with no end lasts until a later one starts in its slot. So it can only overlap one that covers its first day.
CREATE VIEW successions AS
SELECT * REPLACE (CASE WHEN valid_to IS NULL THEN start + 1 ELSE stop END AS stop) FROM periods;
