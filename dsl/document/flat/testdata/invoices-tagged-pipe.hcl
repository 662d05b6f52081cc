delimiter = "|"

record "Item" {
  tag = "H"
  field "number" {}
  field "date" { date = "yyyyMMdd" }
  field "type" {}
  field "po_number" {}
  field "ship_to_code" {}
  field "ship_to_name" {}
  field "freight" { type = "decimal" }
  field "tax" { type = "decimal" }
  field "total" { type = "decimal" }
  record "Line" {
    tag = "D"
    field "line" { type = "integer" }
    field "sku" {}
    field "upc" {}
    field "description" {}
    field "quantity" { type = "decimal" }
    field "unit" {}
    field "unit_price" { type = "decimal" }
    field "amount" { type = "decimal" }
  }
}
record "Trailer" {
  tag = "T"
  field "invoices" { equals = "count(/Item)" }
  field "lines" { equals = "count(/Item/Line)" }
  field "total" { equals = "sum(/Item/total)" }
}
