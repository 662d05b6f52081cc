send_port "EdiInvoiceOut" {
  subscription   = "Message.MessageType == 'InvoiceBatch'"
  exception_type = "EdiInvoiceFailed"
  sent_type      = "EdiInvoiceSent"
  tracking       = setting.tracking
  retry {
    count    = 3
    interval = setting.retry_interval
  }
  outbound {
    component "Edi810Assembler" {
      sender             = "YOURCO"
      receiver           = "RETAILCO"
      control_number     = "{{Variable.ControlNumber}}"
      usage              = setting.usage
      acknowledge_within = "24h"
    }
  }
  adapter "sftp" {
    authentication = "RetailcoSftp"
    directory      = "/inbound/invoices"
    filename       = "inv_{{Promoted.InvoiceBatch.BatchDate}}_{{Variable.ControlNumber}}.edi"
    overwrite      = "fail"
  }
}

# Keeps the bytes that were delivered. Give it its own authentication to keep them on another server.
send_port "EdiInvoiceArchive" {
  subscription   = "Message.MessageType == 'EdiInvoiceSent'"
  exception_type = "EdiInvoiceFailed"
  tracking       = setting.tracking
  retry {
    count    = 3
    interval = setting.retry_interval
  }
  adapter "sftp" {
    authentication   = "RetailcoSftp"
    directory        = "/archive/edi-out/{{Promoted.InvoiceBatch.BatchDate}}"
    create_directory = true
    filename         = "inv_{{Promoted.InvoiceBatch.BatchDate}}_{{Sent.ControlNumber}}.edi"
    overwrite        = "fail"
  }
}

send_port "OpsAlert" {
  subscription = "Message.MessageType == 'EdiInvoiceFailed'"
  tracking     = setting.tracking
  retry {
    count    = 3
    interval = setting.retry_interval
  }
  adapter "o365mail" {
    authentication = "O365Ops"
    from           = "noreply@acme.example"
    to             = "ops@acme.example"
    subject        = "Operations alert, {{Message.MessageType}}"
  }
}
