map "Keys" {
  namespaces = { p = "urn:orders" }

  key "customer" {
    match = "p:Customer"
    use   = "@id"
  }
  key "product" {
    match = "p:Product"
    use   = "@sku"
  }

  template {
    match = "/p:Orders"
    output = for_each("p:Order", {
      id       = value("@id")
      customer = value("key('customer', @customer)/p:Name")
      products = for_each("p:Line", value("key('product', @sku)"))
    })
  }
}
