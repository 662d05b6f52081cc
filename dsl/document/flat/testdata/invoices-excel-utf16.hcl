delimiter           = "\t"
header              = true
encoding            = "utf-16le"
thousands_separator = ","

record "Item" {
  key = "number"
  field "number" { column = "Invoice No" }
  field "date" {
    column = "Invoice Date"
    date   = "M/d/yyyy"
  }
  field "type" { column = "Doc Type" }
  field "po_number" { column = "PO Number" }
  field "ship_to_code" { column = "Ship-To Code" }
  field "ship_to_name" { column = "Ship-To Name" }
  field "freight" {
    column = "Freight"
    type   = "decimal"
  }
  field "tax" {
    column = "Tax"
    type   = "decimal"
  }
  field "total" {
    column = "Invoice Total"
    type   = "decimal"
  }
  record "Line" {
    field "line" {
      column = "Line No"
      type   = "integer"
    }
    field "sku" { column = "SKU" }
    field "upc" { column = "UPC" }
    field "description" { column = "Description" }
    field "quantity" {
      column = "Qty"
      type   = "decimal"
    }
    field "unit" { column = "UOM" }
    field "unit_price" {
      column = "Unit Price"
      type   = "decimal"
    }
    field "amount" {
      column = "Line Amount"
      type   = "decimal"
    }
  }
}
