test "each attempt takes a new number" {
  receive "InvoiceExportClock" {}
  respond "ControlNumberDraw" {
    bodies = [for n in [42, 43, 44] : "<Result><Row><ControlNumber>${n}</ControlNumber></Row></Result>"]
  }
  respond "InvoiceExtract" { file = "given/two-invoices.xml" }
  fail "EdiInvoiceOut" { attempts = 2 }

  expect {
    sent "EdiInvoiceOut" {
      contains = ["IEA*1*000000044~"]
      settings = { filename = "inv_2026-06-05_44.edi" }
    }
    sent "EdiInvoiceArchive" { contains = ["IEA*1*000000044~"] }
  }
}

test "an outage alerts, and the invoices go when they are resumed" {
  run {
    receive "InvoiceExportClock" {}
    respond "ControlNumberDraw" {
      bodies = [for n in [42, 43, 44, 45] : "<Result><Row><ControlNumber>${n}</ControlNumber></Row></Result>"]
    }
    respond "InvoiceExtract" { file = "given/two-invoices.xml" }
    fail "EdiInvoiceOut" { error = "connection refused" }

    expect {
      suspended "EdiInvoiceOut" { contains = ["connection refused"] }
      alert "OpsAlert" {
        kind     = "suspended"
        from     = "EdiInvoiceOut"
        settings = { to = "ops@acme.example", subject = "Operations alert, EdiInvoiceFailed" }
      }
      nothing = ["EdiInvoiceArchive"]
    }
  }
  run {
    resume = true
    respond "ControlNumberDraw" { body = "<Result><Row><ControlNumber>46</ControlNumber></Row></Result>" }

    expect {
      sent "EdiInvoiceOut" { settings = { filename = "inv_2026-06-05_46.edi" } }
      documents = { "INV-20455" = "sent", "INV-20456" = "sent" }
    }
  }
}

test "an upload in doubt waits for a person" {
  receive "InvoiceExportClock" {}
  respond "ControlNumberDraw" { body = "<Result><Row><ControlNumber>42</ControlNumber></Row></Result>" }
  respond "InvoiceExtract" { file = "given/two-invoices.xml" }
  fail "EdiInvoiceOut" { outcome = "in_doubt" }

  expect {
    in_doubt "EdiInvoiceOut" { contains = ["control number 42"] }
    alert "OpsAlert" { kind = "in_doubt" }
    documents = { "INV-20455" = "in_doubt" }
  }
}

test "an extract in doubt goes on with its rows" {
  receive "InvoiceExportClock" {}
  respond "ControlNumberDraw" { body = "<Result><Row><ControlNumber>42</ControlNumber></Row></Result>" }
  respond "InvoiceExtract" { file = "given/two-invoices.xml" }
  fail "InvoiceExtract" { outcome = "in_doubt" }

  expect {
    sent "EdiInvoiceOut" { contains = ["INV-20455", "INV-20456"] }
  }
}

test "a dead database alerts, and nothing is extracted" {
  receive "InvoiceExportClock" {}
  fail "ControlNumberDraw" {}

  expect {
    suspended "ControlNumberDraw" {}
    alert "OpsAlert" { from = "ControlNumberDraw" }
    nothing = ["InvoiceExtract", "EdiInvoiceOut"]
  }
}
