CREATE TABLE dbo.Orders (
  Partner   varchar(15)   NOT NULL,
  PoNumber  nvarchar(22)  NOT NULL,
  OrderDate date          NOT NULL,
  ShipTo    nvarchar(80)  NULL,
  Document  nvarchar(max) NOT NULL,
  PRIMARY KEY (Partner, PoNumber)
);

CREATE TABLE dbo.OrderLines (
  Partner   varchar(15)     NOT NULL,
  PoNumber  nvarchar(22)    NOT NULL,
  Line      int             NOT NULL,
  Sku       nvarchar(48)    NOT NULL,
  Qty       decimal(30, 15) NOT NULL,
  Unit      char(2)         NOT NULL,
  UnitPrice decimal(34, 17) NULL,
  PRIMARY KEY (Partner, PoNumber, Line),
  FOREIGN KEY (Partner, PoNumber) REFERENCES dbo.Orders (Partner, PoNumber)
);
GO

-- The same order again changes nothing. Another order under the same number breaks the key, and waits for a person.
CREATE PROCEDURE dbo.SaveOrder @Partner varchar(15), @Document nvarchar(max) AS
BEGIN
  SET NOCOUNT ON;
  SET XACT_ABORT ON;
  DECLARE @PoNumber nvarchar(22) = JSON_VALUE(@Document, '$.poNumber');

  IF EXISTS (
    SELECT 1 FROM dbo.Orders
    WHERE Partner = @Partner AND PoNumber = @PoNumber AND Document = @Document COLLATE Latin1_General_BIN2
  )
    RETURN;

  BEGIN TRANSACTION;

  INSERT INTO dbo.Orders (Partner, PoNumber, OrderDate, ShipTo, Document)
  VALUES (@Partner, @PoNumber, JSON_VALUE(@Document, '$.date'), JSON_VALUE(@Document, '$.shipTo'), @Document);

  INSERT INTO dbo.OrderLines (Partner, PoNumber, Line, Sku, Qty, Unit, UnitPrice)
  SELECT @Partner, @PoNumber, line, sku, qty, unit, unitPrice
  FROM OPENJSON(@Document, '$.lines')
  WITH (line int, sku nvarchar(48), qty decimal(30, 15), unit char(2), unitPrice decimal(34, 17));

  COMMIT;
END;
GO
