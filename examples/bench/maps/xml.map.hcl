map "Xml" {
  template {
    match = "/Result"
    output = {
      Lines = {
        Line = for_each("Row", {
          "@invoice" = value("InvoiceNumber")
          "@n"       = position()
          Sku        = lower(value("Sku"))
          Buyer      = { Name = value("CustomerName") }
          Qty        = decimal("Qty")
        })
      }
    }
  }
}
