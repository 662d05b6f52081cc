# Replace the folders and ids, set O365_CLIENT_SECRET, and try them with: engine doctor --profile production

settings {
  inbox            = "/srv/edi/northmart/invoices"
  outbox           = "/srv/edi/northmart/out"
  acknowledgements = "/srv/edi/northmart/acks"
  poll_interval    = "30s"
  steady_for       = "10s"
  retry_interval   = "5m"
  usage            = "production"
}

authentication "O365Ops" "graph" {
  tenant_id     = "00000000-0000-0000-0000-000000000000"
  client_id     = "00000000-0000-0000-0000-000000000000"
  client_secret = env("O365_CLIENT_SECRET")
}
