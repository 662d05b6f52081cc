-- The same order again changes nothing. Another order under the same number breaks the key, and waits for a person.
INSERT INTO Orders (Partner, PoNumber, OrderDate, ShipTo, Document)
SELECT @Partner, @Document ->> 'poNumber', @Document ->> 'date', @Document ->> 'shipTo', @Document
WHERE NOT EXISTS (
  SELECT 1 FROM Orders WHERE Partner = @Partner AND PoNumber = @Document ->> 'poNumber' AND Document = @Document
);

-- The -> operator gives a number as it is written; ->> would pass it through a float.
INSERT INTO OrderLines (Partner, PoNumber, Line, Sku, Qty, Unit, UnitPrice)
SELECT @Partner, @Document ->> 'poNumber', value ->> 'line', value ->> 'sku', value -> 'qty', value ->> 'unit', value -> 'unitPrice'
FROM json_each(@Document, '$.lines')
WHERE true
ON CONFLICT DO NOTHING;
