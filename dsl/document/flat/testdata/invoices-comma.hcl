delimiter = ","
header    = true

record "Item" {
  key = "number"
  field "number" { column = "InvoiceNo" }
  field "date" {
    column = "InvoiceDate"
    date   = "yyyy-MM-dd"
  }
  field "type" { column = "DocType" }
  field "po_number" { column = "PONumber" }
  field "ship_to_code" { column = "ShipToCode" }
  field "ship_to_name" { column = "ShipToName" }
  field "freight" {
    column = "Freight"
    type   = "decimal"
  }
  field "tax" {
    column = "Tax"
    type   = "decimal"
  }
  field "total" {
    column = "InvoiceTotal"
    type   = "decimal"
  }
  record "Line" {
    field "line" {
      column = "LineNo"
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
      column = "UnitPrice"
      type   = "decimal"
    }
    field "amount" {
      column = "LineAmount"
      type   = "decimal"
    }
  }
}
