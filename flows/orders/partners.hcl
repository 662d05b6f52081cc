party "Acme" { x12_id = "YOURCO" }
party "Northmart" { x12_id = "NORTHMART" }

agreement "NorthmartOrders" {
  sender           = "Northmart"
  receiver         = "Acme"
  usage            = setting.usage
  acknowledge_with = "997"
}

# The way back. Whatever else Acme sends Northmart from this store takes its numbers from the same counters.
agreement "NorthmartReplies" {
  sender   = "Acme"
  receiver = "Northmart"
  version  = "004010"
  usage    = setting.usage
}
