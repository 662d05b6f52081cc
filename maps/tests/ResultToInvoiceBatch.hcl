test "rows are grouped into invoices, and one without lines is kept" {
  map = "ResultToInvoiceBatch"
  input { file = "ResultToInvoiceBatch/rows.xml" }
  expect { file = "ResultToInvoiceBatch/batch.json" }
}

test "a row without an order number is an error" {
  map = "ResultToInvoiceBatch"
  input {
    format = "xml"
    body   = "<Result><Row><BatchDate>2026-06-05</BatchDate><InvoiceNumber>INV-1</InvoiceNumber></Row></Result>"
  }
  expect { error = "PoNumber" }
}
