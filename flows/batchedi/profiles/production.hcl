# Replace the folders and ids, set O365_CLIENT_SECRET, and try them with: engine doctor --profile production

settings {
  inbox            = "/srv/edi/northmart/invoices"
  outbox           = "/srv/edi/northmart/out"
  acknowledgements = "/srv/edi/northmart/acks"
}

authentication "O365Ops" "graph" {
  tenant_id     = "00000000-0000-0000-0000-000000000000"
  client_id     = "00000000-0000-0000-0000-000000000000"
  client_secret = env("O365_CLIENT_SECRET")
}
