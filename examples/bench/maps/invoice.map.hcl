map "Invoice" {
  source = "Invoice"
  target = "Order"

  template {
    match = "/"
    output = {
      id     = value("invoiceNumber")
      order  = value("poNumber")
      buyer  = { code = value("customer/id"), name = upper(value("customer/name")) }
      items  = for_each("lines", { product = value("sku"), quantity = decimal("qty"), price = decimal("unitPrice") })
      count  = count("lines")
      amount = decimal("total")
    }
  }
}
