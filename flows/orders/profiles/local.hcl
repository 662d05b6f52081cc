# Needs nothing installed. Drop more files into <state>/sandbox/sftp/outbound/orders.

sandbox {
  folders   = ["sftp/outbound/orders", "sftp/inbound/acks"]
  files     = { "sftp/outbound/orders/orders-850.edi" = "examples/orders/orders-850.edi" }
  databases = { "orders.db" = "examples/orders/sqlite/schema.sql" }
}

settings {
  poll_interval  = "500ms"
  steady_for     = "100ms"
  retry_interval = "200ms"
}

authentication "OrderDbSql" "sqlite" {
  path       = "${sandbox.dir}/orders.db"
  procedures = "examples/orders/sqlite/procedures"
}

authentication "NorthmartSftp" "sftp" {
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
