# A retailer's purchase orders are collected by SFTP, saved in a database, and acknowledged.

application "Orders" {
  namespace      = "acme.orders"
  exception_type = "OrdersFailed"
}

# Defaults that suit production. A profile's settings override them.
settings {
  retry_interval = "5m"
  poll_interval  = "5m"
  steady_for     = "10s"
  usage          = "production"
}

message_type "Order850" {
  format          = "x12"
  transaction_set = "850"
}

message_type "Order" { format = "json" }
message_type "OrderAcknowledgement" { format = "x12" }
message_type "OrdersFailed" { format = "json" }
