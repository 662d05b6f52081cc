test "an invoice with freight and tax" {
  map = "InvoiceTo810"
  input { file = "InvoiceTo810/invoice.xml" }
  expect { file = "InvoiceTo810/invoice.edi" }
}

test "a credit memo stays negative, and its freight is an allowance" {
  map = "InvoiceTo810"
  input { file = "InvoiceTo810/credit.xml" }
  expect {
    contains = ["IT1*1*-1*EA*21.9500*", "TDS*-3445~", "SAC*A*D240***1250~"]
    lacks    = ["TXI"]
  }
}
