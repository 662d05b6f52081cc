encoding      = "windows-1252"
line_ending   = "crlf"
record_length = 100

record "Item" {
  tag = "H"
  field "number" { width = 12 }
  field "date" {
    width = 8
    date  = "yyyyMMdd"
  }
  field "type" { width = 2 }
  field "po_number" { width = 12 }
  field "ship_to_code" { width = 4 }
  field "ship_to_name" { width = 28 }
  field "freight" {
    width            = 10
    implied_decimals = 2
    sign             = "trailing"
  }
  field "tax" {
    width            = 10
    implied_decimals = 2
    sign             = "trailing"
  }
  field "total" {
    width            = 12
    implied_decimals = 2
    sign             = "trailing"
  }
  record "Line" {
    tag = "D"
    field "line" {
      width = 3
      type  = "integer"
    }
    field "sku" { width = 10 }
    field "upc" { width = 12 }
    field "description" { width = 30 }
    field "quantity" {
      width            = 10
      implied_decimals = 3
      sign             = "trailing"
    }
    field "unit" { width = 2 }
    field "unit_price" {
      width            = 11
      implied_decimals = 4
      sign             = "trailing"
    }
    field "amount" {
      width            = 12
      implied_decimals = 2
      sign             = "trailing"
    }
  }
}
record "Trailer" {
  tag = "T"
  field "invoices" {
    width  = 6
    type   = "integer"
    equals = "count(/Item)"
  }
  field "lines" {
    width  = 6
    type   = "integer"
    equals = "count(/Item/Line)"
  }
  field "total" {
    width            = 14
    implied_decimals = 2
    sign             = "trailing"
    equals           = "sum(/Item/total)"
  }
}
