# The extract gives one row for each invoice line. This groups the rows into invoices.
map "ResultToInvoiceBatch" {
  source = "SqlCallerResult"
  target = "InvoiceBatch"

  template {
    match = "/Result"
    output = {
      batchDate = value("Row[1]/BatchDate")
      invoices = for_each_group("Row", "InvoiceNumber", {
        invoiceNumber = value("InvoiceNumber")
        invoiceDate   = value("InvoiceDate", null)
        poNumber      = value("PoNumber")
        customer      = { id = value("CustomerId"), name = value("CustomerName") }
        # An invoice with no lines has one row with no Sku. It goes on with an empty list, for the assembler to judge.
        lines = for_each("current-group()[Sku]", {
          sku       = value("Sku")
          qty       = decimal("Qty")
          unitPrice = decimal("UnitPrice")
        })
        total = decimal("Total")
      })
    }
  }
}
