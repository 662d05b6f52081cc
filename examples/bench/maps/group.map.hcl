map "Group" {
  template {
    match = "/"
    output = {
      batchDate = value("item[1]/BatchDate")
      invoices = for_each_group("item", "InvoiceNumber", {
        invoiceNumber = value("InvoiceNumber")
        poNumber      = value("PoNumber")
        customer      = { id = value("CustomerId"), name = value("CustomerName") }
        lines         = for_each("current-group()", { sku = value("Sku"), qty = decimal("Qty"), unitPrice = decimal("UnitPrice") })
        total         = decimal("Total")
      })
    }
  }
}
