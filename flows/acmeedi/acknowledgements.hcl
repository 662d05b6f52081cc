# The retailer leaves its 997s, 999s, TA1s and 824s in this folder. Each moves the state of the invoices that it names.
receive_port "RetailcoAcknowledgements" {
  tracking = setting.tracking
  retry { interval = setting.retry_interval }
  adapter "sftp" {
    authentication = "RetailcoSftp"
    directory      = "/outbound/acks"
    poll_interval  = setting.poll_interval
    steady_for     = setting.steady_for
  }
  inbound {
    component "X12Disassembler" {}
  }
}
