# Needs nothing installed: the engine starts the servers on loopback and keeps their files in <state>/sandbox.

sandbox {
  folders   = ["sftp/inbound/invoices", "sftp/outbound/acks"]
  databases = { "invoices.db" = "examples/sql/sqlite/schema.sql" }
}

settings {
  run_at_start   = true
  tracking       = "body"
  retry_interval = "200ms"
  poll_interval  = "500ms"
  steady_for     = "100ms"
}

authentication "InvoiceDbSql" "sqlite" {
  path       = "${sandbox.dir}/invoices.db"
  procedures = "examples/sql/sqlite/procedures"
}

authentication "RetailcoSftp" "sftp" {
  host     = sandbox.sftp_host
  port     = sandbox.sftp_port
  username = sandbox.sftp_username
  password = file(sandbox.sftp_password_file)
  host_key = sandbox.sftp_host_key
}

authentication "O365Ops" "graph" {
  tenant_id        = "sandbox"
  client_id        = "sandbox"
  client_secret    = file(sandbox.graph_secret_file)
  login_url        = sandbox.graph_url
  graph_url        = sandbox.graph_url
  mails_per_minute = 60000
}
