test "a file is noted with its checksum" {
  receive "Files" {
    body       = "abc"
    properties = { FileName = "a.txt" }
  }

  expect {
    sent "Note" { settings = { path = "receipts.log", line = "ba7816bf8f01 a.txt" } }
  }
}

test "an empty file waits for a person" {
  receive "Files" { body = "" }

  expect {
    suspended "Files" { contains = ["the message is empty"] }
    nothing = ["Note"]
  }
}
