# One purchase order, as the JSON that dbo.SaveOrder takes.

map "Order850ToOrder" {
  source = "Order850"
  target = "Order"

  template {
    match = "/"
    output = {
      poNumber = value("BEG/BEG03")
      purpose  = value("BEG/BEG01")
      date     = parse_date(value("BEG/BEG05"), "yyyyMMdd")
      shipTo   = value("N1Loop/N1[N101 = 'ST']/N104", null)
      lines = for_each("PO1Loop", {
        line = position()
        # Item numbers come in pairs of a qualifier and an id, in any order.
        sku       = value("(PO1/*[. = 'VN' or . = 'VP'])[1]/following-sibling::*[1]", fail("line ${position()} has no vendor's item number (VN or VP)"))
        qty       = decimal("PO1/PO102")
        unit      = value("PO1/PO103")
        unitPrice = decimal("PO1/PO104", null)
      })
    }
  }
}
