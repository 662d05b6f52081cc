# Needs nothing installed. Drop more files into <state>/sandbox/in.

sandbox {
  folders = ["in", "out", "acks"]
  files   = { "in/invoices-329.txt" = "examples/batchedi/invoices-329.txt" }
}

settings {
  inbox            = "${sandbox.dir}/in"
  outbox           = "${sandbox.dir}/out"
  acknowledgements = "${sandbox.dir}/acks"
  poll_interval    = "500ms"
  steady_for       = "100ms"
  retry_interval   = "200ms"
}

authentication "O365Ops" "graph" {
  tenant_id        = "sandbox"
  client_id        = "sandbox"
  client_secret    = file(sandbox.graph_secret_file)
  login_url        = sandbox.graph_url
  graph_url        = sandbox.graph_url
  mails_per_minute = 60000
}
