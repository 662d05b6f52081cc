# One invoice or credit memo of the flat file, as the segments between ST and SE.
# A credit memo keeps its negative quantities and amounts.

map "InvoiceTo810" {
  source = "Invoice"
  target = "Invoice810"

  template {
    match = "/Item"
    output = [
      segment("BIG", {
        BIG01 = format_date(value("date"), "yyyyMMdd")
        BIG02 = value("number")
        BIG04 = value("po_number")
        BIG07 = value("type")
      }),
      # Our vendor number at the retailer.
      segment("REF", { REF01 = "IA", REF02 = "440871" }),
      segment("N1", { N101 = "RE", N102 = "Acme Supply" }),
      segment("N3", { N301 = "18 Foundry Road" }),
      segment("N4", { N401 = "Dayton", N402 = "OH", N403 = "45402" }),
      segment("N1", { N101 = "ST", N102 = value("ship_to_name"), N103 = "92", N104 = value("ship_to_code") }),
      # Net 30 days from the invoice date.
      segment("ITD", { ITD01 = "01", ITD02 = "3", ITD07 = "30" }),
      segment("DTM", { DTM01 = "003", DTM02 = format_date(value("date"), "yyyyMMdd") }),

      for_each("Line", [
        segment("IT1", {
          IT101 = value("line")
          IT102 = decimal("quantity")
          IT103 = value("unit")
          IT104 = decimal("unit_price")
          IT106 = "VN"
          IT107 = value("sku")
          IT108 = when(exists("upc[. != '']"), "UP")
          IT109 = value("upc", "")
        }),
        when(exists("description[. != '']"), segment("PID", { PID01 = "F", PID05 = value("description") })),
      ]),

      segment("TDS", {
        TDS01 = decimal("total") == round(decimal("total"), 2) ? n2(decimal("total")) : fail("the total of ${value("number")} has a fraction of a cent")
      }),
      when(decimal("tax", 0) != 0, segment("TXI", { TXI01 = "TX", TXI02 = decimal("tax") })),
      # Freight is a charge, and freight paid back is an allowance.
      when(decimal("freight", 0) > 0, segment("SAC", { SAC01 = "C", SAC02 = "D240", SAC05 = n2(decimal("freight")) })),
      when(decimal("freight", 0) < 0, segment("SAC", { SAC01 = "A", SAC02 = "D240", SAC05 = n2(-decimal("freight")) })),
      segment("CTT", { CTT01 = count("Line") }),
    ]
  }
}
