delimiter           = ";"
header              = true
encoding            = "windows-1252"
decimal_separator   = ","
thousands_separator = "."

record "Item" {
  key = "number"
  field "number" { column = "Rechnungsnr." }
  field "date" {
    column = "Rechnungsdatum"
    date   = "dd.MM.yyyy"
  }
  field "type" { column = "Belegart" }
  field "po_number" { column = "Bestellnr." }
  field "ship_to_code" { column = "Empfänger-Nr." }
  field "ship_to_name" { column = "Empfänger" }
  field "freight" {
    column = "Fracht"
    type   = "decimal"
  }
  field "tax" {
    column = "Steuer"
    type   = "decimal"
  }
  field "total" {
    column = "Gesamtbetrag"
    type   = "decimal"
  }
  record "Line" {
    field "line" {
      column = "Pos."
      type   = "integer"
    }
    field "sku" { column = "Artikelnr." }
    field "upc" { column = "UPC" }
    field "description" { column = "Bezeichnung" }
    field "quantity" {
      column = "Menge"
      type   = "decimal"
    }
    field "unit" { column = "Einheit" }
    field "unit_price" {
      column = "Einzelpreis"
      type   = "decimal"
    }
    field "amount" {
      column = "Betrag"
      type   = "decimal"
    }
  }
}
