test "our item number is found in any position" {
  map = "Order850ToOrder"
  input { file = "Order850ToOrder/order.edi" }
  expect { file = "Order850ToOrder/order.json" }
}

test "a line without our item number is an error" {
  map = "Order850ToOrder"
  input {
    body = <<-X12
      ST*850~
      BEG*00*SA*0045009001**20260601~
      PO1*1*6*EA*189.50**UP*012345000024~
    X12
  }
  expect { error = "line 1 has no vendor's item number" }
}
