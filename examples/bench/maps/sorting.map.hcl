map "Sorting" {
  template {
    match = "/Result"
    output = for_each("Row", {
      sku   = value("Sku")
      gross = round(decimal("Qty") * decimal("UnitPrice") * 1.21, 2)
    }, { sort = [{ by = "Qty * UnitPrice", descending = true }, "Sku"] })
  }
}
