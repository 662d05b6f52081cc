-- Draws @Partner's next control number. Returning no row would end the run quietly, so an unknown partner is an error.
INSERT INTO Refusal SELECT 'no counter' WHERE @Partner NOT IN (SELECT Partner FROM ControlNumbers);

UPDATE ControlNumbers SET LastControlNo = LastControlNo + 1
WHERE Partner = @Partner
RETURNING LastControlNo AS ControlNumber;
