# Replace the addresses and ids, set the three variables, and try them with: engine doctor --profile production

# The scripts in examples/sql/sqlserver create its tables and procedures.
authentication "InvoiceDbSql" "sqlserver" {
  connection_string = env("INVOICE_DB")
}

authentication "RetailcoSftp" "sftp" {
  host     = "sftp.retailco.example"
  username = "yourco"
  password = env("RETAILCO_PASSWORD")
  # Ask the partner for this fingerprint. The doctor prints the one that it meets.
  host_key = "SHA256:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA"
}

authentication "O365Ops" "graph" {
  tenant_id     = "00000000-0000-0000-0000-000000000000"
  client_id     = "00000000-0000-0000-0000-000000000000"
  client_secret = env("O365_CLIENT_SECRET")
}
