test "the night's invoices go out as one file, and the archive holds the same" {
  now = "2026-06-05T21:00:00Z"
  receive "InvoiceExportClock" {}
  respond "ControlNumberDraw" { body = "<Result><Row><ControlNumber>42</ControlNumber></Row></Result>" }
  respond "InvoiceExtract" { file = "given/two-invoices.xml" }

  expect {
    sent "ControlNumberDraw" { settings = { parameters = { Partner = "RETAILCO" } } }
    sent "EdiInvoiceOut" {
      file     = "expected/two-invoices.edi"
      settings = { directory = "/inbound/invoices", filename = "inv_2026-06-05_42.edi" }
    }
    sent "EdiInvoiceArchive" {
      file     = "expected/two-invoices.edi"
      settings = { directory = "/archive/edi-out/2026-06-05", filename = "inv_2026-06-05_42.edi" }
    }
  }
}

test "a night without invoices sends nothing" {
  receive "InvoiceExportClock" {}
  respond "ControlNumberDraw" { body = "<Result><Row><ControlNumber>42</ControlNumber></Row></Result>" }
  respond "InvoiceExtract" {}

  expect { nothing = ["EdiInvoiceOut", "EdiInvoiceArchive", "OpsAlert"] }
}

test "an invoice without lines is set aside, and the rest go" {
  receive "InvoiceExportClock" {}
  respond "ControlNumberDraw" { body = "<Result><Row><ControlNumber>42</ControlNumber></Row></Result>" }
  respond "InvoiceExtract" { file = "given/one-without-lines.xml" }

  expect {
    sent "EdiInvoiceOut" {
      contains = ["INV-20456"]
      lacks    = ["INV-20457"]
    }
    set_aside "EdiInvoiceOut" { contains = ["INV-20457", "no lines"] }
    alert "OpsAlert" { contains = ["INV-20457"] }
    documents = { "INV-20456" = "sent", "INV-20457" = "set_aside" }
  }
}

test "invoices that are extracted twice are sent once" {
  run {
    receive "InvoiceExportClock" {}
    respond "ControlNumberDraw" { body = "<Result><Row><ControlNumber>42</ControlNumber></Row></Result>" }
    respond "InvoiceExtract" { file = "given/two-invoices.xml" }
    expect {
      sent "EdiInvoiceOut" { contains = ["INV-20455", "INV-20456"] }
    }
  }
  run {
    receive "InvoiceExportClock" {}
    respond "ControlNumberDraw" { body = "<Result><Row><ControlNumber>43</ControlNumber></Row></Result>" }
    respond "InvoiceExtract" { file = "given/two-invoices.xml" }
    expect { nothing = ["EdiInvoiceOut"] }
  }
}

test "the retailer's 997 accepts one invoice and rejects the other" {
  receive "InvoiceExportClock" {}
  respond "ControlNumberDraw" { body = "<Result><Row><ControlNumber>42</ControlNumber></Row></Result>" }
  respond "InvoiceExtract" { file = "given/two-invoices.xml" }
  receive "RetailcoAcknowledgements" { file = "given/997.edi" }

  expect {
    documents = { "INV-20455" = "accepted", "INV-20456" = "rejected" }
    alert "OpsAlert" {
      kind     = "rejected"
      contains = ["INV-20456", "unit price"]
    }
  }
}
