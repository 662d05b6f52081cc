# A retailer's purchase orders are collected by SFTP, saved in a database, and acknowledged.

application "Orders" {
  namespace      = "acme.orders"
  exception_type = "OrdersFailed"
}

message_type "Order850" {
  format          = "x12"
  transaction_set = "850"
}

message_type "Order" { format = "json" }
message_type "OrderAcknowledgement" { format = "x12" }
message_type "OrdersFailed" { format = "json" }
