-- The invoice database of flows/acmeedi, for SQL Server 2016 or later. Run this, then procedures.sql.

CREATE TABLE dbo.ControlNumbers (
    Partner       VARCHAR(30) NOT NULL PRIMARY KEY,
    LastControlNo BIGINT      NOT NULL DEFAULT 0
);

-- The highest InvoiceSeq that has been exported, for people to read. ExportedInvoices decides what is due:
-- an invoice can take its InvoiceSeq before an extract and commit after it.
CREATE TABLE dbo.ExportWatermark (
    FeedName       VARCHAR(40) NOT NULL PRIMARY KEY,
    LastExportedId BIGINT      NOT NULL DEFAULT 0
);

CREATE TABLE dbo.ApprovedInvoices (
    InvoiceSeq    BIGINT        NOT NULL IDENTITY PRIMARY KEY,
    InvoiceNumber VARCHAR(40)   NOT NULL,
    PoNumber      VARCHAR(40)   NOT NULL,
    CustomerId    VARCHAR(40)   NOT NULL,
    CustomerName  NVARCHAR(200) NOT NULL,
    Total         DECIMAL(18,2) NOT NULL
);

CREATE TABLE dbo.ApprovedInvoiceLines (
    InvoiceNumber VARCHAR(40)   NOT NULL,
    [LineNo]      INT           NOT NULL,
    Sku           VARCHAR(40)   NOT NULL,
    Qty           INT           NOT NULL,
    UnitPrice     DECIMAL(18,2) NOT NULL,
    PRIMARY KEY (InvoiceNumber, [LineNo])
);

-- Each header that has been exported. Delete a row to export its invoice again.
CREATE TABLE dbo.ExportedInvoices (
    InvoiceNumber VARCHAR(40)   NOT NULL,
    PoNumber      VARCHAR(40)   NOT NULL,
    CustomerId    VARCHAR(40)   NOT NULL,
    Total         DECIMAL(18,2) NOT NULL,
    HadLines      BIT           NOT NULL,
    PRIMARY KEY (InvoiceNumber, PoNumber, CustomerId, Total)
);

-- Whose invoices are whose. It may stay empty while RETAILCO is the only partner.
CREATE TABLE dbo.PartnerCustomers (
    CustomerId VARCHAR(40) NOT NULL PRIMARY KEY,
    Partner    VARCHAR(30) NOT NULL
);
GO

-- The headers that have not been exported. Once there is a second partner, an unlisted customer's have no Partner.
CREATE VIEW dbo.UnexportedInvoices AS
SELECT i.InvoiceSeq, i.InvoiceNumber, i.CustomerId,
       CASE WHEN c.Partner IS NOT NULL THEN c.Partner
            WHEN NOT EXISTS (SELECT 1 FROM dbo.PartnerCustomers WHERE Partner <> 'RETAILCO') THEN 'RETAILCO' END AS Partner
FROM dbo.ApprovedInvoices i
LEFT JOIN dbo.PartnerCustomers c ON c.CustomerId = i.CustomerId
WHERE NOT EXISTS (
    SELECT 1 FROM dbo.ExportedInvoices e
    WHERE e.InvoiceNumber = i.InvoiceNumber AND e.PoNumber = i.PoNumber
      AND e.CustomerId = i.CustomerId AND e.Total = i.Total);
GO

INSERT INTO dbo.ControlNumbers (Partner) VALUES ('RETAILCO');
INSERT INTO dbo.ExportWatermark (FeedName) VALUES ('InvoiceOut');

-- Sample invoices. Leave these three statements out of a production database.
INSERT INTO dbo.PartnerCustomers (CustomerId, Partner) VALUES ('C-2201', 'RETAILCO');

INSERT INTO dbo.ApprovedInvoices (InvoiceNumber, PoNumber, CustomerId, CustomerName, Total) VALUES
    ('INV-20455', 'PO-7714', 'C-2201', N'Brams Outdoor BV', 3573.00),
    ('INV-20456', 'PO-7720', 'C-2201', N'Brams Outdoor BV', 612.00);

INSERT INTO dbo.ApprovedInvoiceLines (InvoiceNumber, [LineNo], Sku, Qty, UnitPrice) VALUES
    ('INV-20455', 1, 'TP-4501', 40, 61.20),
    ('INV-20455', 2, 'HX-0090', 60, 18.75),
    ('INV-20456', 1, 'TP-4501', 10, 61.20);
GO
