-- Quantities and money are text, which SQLite keeps exact.
CREATE TABLE Orders (
  Partner   TEXT NOT NULL,
  PoNumber  TEXT NOT NULL,
  OrderDate TEXT NOT NULL,
  ShipTo    TEXT,
  Document  TEXT NOT NULL,
  PRIMARY KEY (Partner, PoNumber)
);

CREATE TABLE OrderLines (
  Partner   TEXT    NOT NULL,
  PoNumber  TEXT    NOT NULL,
  Line      INTEGER NOT NULL,
  Sku       TEXT    NOT NULL,
  Qty       TEXT    NOT NULL,
  Unit      TEXT    NOT NULL,
  UnitPrice TEXT,
  PRIMARY KEY (Partner, PoNumber, Line),
  FOREIGN KEY (Partner, PoNumber) REFERENCES Orders
);
