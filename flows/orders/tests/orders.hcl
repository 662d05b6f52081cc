test "each order is saved, and the file is acknowledged" {
  now = "2026-06-01T08:35:00Z"
  receive "OrderFiles" { file = "../../../examples/orders/orders-850.edi" }

  expect {
    sent "SaveOrder" {
      file     = "expected/first-order.json"
      settings = { procedure = "dbo.SaveOrder", parameters = { Partner = "NORTHMART" } }
    }
    sent "SaveOrder" { contains = ["0045009002"] }
    sent "AcknowledgementOut" {
      file     = "expected/997.edi"
      settings = { filename = "ack_1.edi" }
    }
  }
}

test "a file that comes twice is saved once" {
  receive "OrderFiles" { file = "../../../examples/orders/orders-850.edi" }
  receive "OrderFiles" { file = "../../../examples/orders/orders-850.edi" }

  expect {
    sent "SaveOrder" { count = 2 }
    alert "OrdersAlert" { kind = "repeated" }
  }
}

test "a save in doubt is repeated" {
  receive "OrderFiles" { file = "../../../examples/orders/orders-850.edi" }
  fail "SaveOrder" {
    attempts = 1
    outcome  = "in_doubt"
  }

  expect {
    sent "SaveOrder" { count = 2 }
  }
}
