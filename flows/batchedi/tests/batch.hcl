test "a file becomes one interchange" {
  now = "2026-06-05T09:30:00Z"
  receive "InvoiceFiles" { file = "given/invoices.txt" }

  expect {
    sent "BatchOut" {
      file     = "expected/invoices.edi"
      settings = { filename = "810_1.edi" }
    }
  }
}

test "an invoice that breaks the guide is set aside, and the rest go" {
  receive "InvoiceFiles" {
    body = <<-FILE
      H|INV-1003|20260604|DI|0045477624|15|Northmart Store 15|0.00|0.00|450.00
      D|1|PLY-048|012345000062|Plywood 4x8|18|EA|25.0000|450.00
      H|INV-1004|20260604|DI|0045477625|0015|Northmart Store 15|0.00|0.00|25.00
      D|1|PLY-048|012345000062|Plywood 4x8|1|EA|25.0000|25.00
      T|2|2|475.00
    FILE
  }

  expect {
    set_aside "NorthmartBatch" { contains = ["INV-1003", "N104"] }
    alert "BatchAlert" { kind = "set_aside" }
    sent "BatchOut" {
      contains = ["INV-1004"]
      lacks    = ["INV-1003"]
    }
  }
}

test "a file whose trailer is wrong sends nothing" {
  receive "InvoiceFiles" {
    body = <<-FILE
      H|INV-1004|20260604|DI|0045477625|0015|Northmart Store 15|0.00|0.00|25.00
      D|1|PLY-048|012345000062|Plywood 4x8|1|EA|25.0000|25.00
      T|2|2|475.00
    FILE
  }

  expect {
    suspended "InvoiceFiles" { contains = ["Trailer"] }
    alert "BatchAlert" { from = "InvoiceFiles" }
    nothing = ["BatchOut"]
  }
}

test "a file that is dropped twice is sent once" {
  receive "InvoiceFiles" { file = "given/invoices.txt" }
  receive "InvoiceFiles" { file = "given/invoices.txt" }

  expect {
    sent "BatchOut" { contains = ["INV-1001", "INV-1002"] }
  }
}
