# Replace the addresses and ids, set the three variables, and try them with: engine doctor --profile production

# examples/orders/sqlserver/schema.sql creates its tables and procedure.
authentication "OrderDbSql" "sqlserver" {
  connection_string = env("ORDER_DB")
}

authentication "NorthmartSftp" "sftp" {
  host     = "sftp.northmart.example"
  username = "yourco"
  password = env("NORTHMART_PASSWORD")
  # Ask the partner for this fingerprint. The doctor prints the one that it meets.
  host_key = "SHA256:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA"
}

authentication "O365Ops" "graph" {
  tenant_id     = "00000000-0000-0000-0000-000000000000"
  client_id     = "00000000-0000-0000-0000-000000000000"
  client_secret = env("O365_CLIENT_SECRET")
}
