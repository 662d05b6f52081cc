test "a file keeps its name and its content" {
  receive "In" {
    body       = "hello"
    properties = { FileName = "hello.txt" }
  }

  expect {
    sent "Out" {
      body     = "hello"
      settings = { filename = "hello.txt" }
    }
  }
}
