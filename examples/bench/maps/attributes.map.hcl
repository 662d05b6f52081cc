map "Attributes" {
  namespaces = { p = "urn:orders" }

  template {
    match = "/p:Orders"
    output = for_each("p:Order", {
      id    = value("@id")
      lines = for_each("p:Line", { sku = value("@sku"), qty = decimal("@qty"), price = decimal("@price") })
    })
  }
}
