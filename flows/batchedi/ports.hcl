receive_port "InvoiceFiles" {
  message_type = "InvoiceFile"
  retry { interval = setting.retry_interval }
  adapter "file" {
    directory     = setting.inbox
    pattern       = "*.txt"
    poll_interval = setting.poll_interval
    steady_for    = setting.steady_for
  }
  inbound {
    component "Debatch" {
      select       = "/Item"
      message_type = "Invoice"
    }
    map "InvoiceTo810" {}
  }
}

send_port "BatchOut" {
  subscription = "Message.MessageType == 'EdiBatch'"
  retry {
    count    = 3
    interval = setting.retry_interval
  }
  outbound {
    component "X12Assembler" { agreement = "NorthmartInvoices" }
  }
  adapter "file" {
    directory = setting.outbox
    filename  = "810_{{Sent.ControlNumber}}.edi"
  }
}

# Northmart's 997s and 824s, which move the state of each invoice.
receive_port "NorthmartAcknowledgements" {
  retry { interval = setting.retry_interval }
  adapter "file" {
    directory     = setting.acknowledgements
    poll_interval = setting.poll_interval
    steady_for    = setting.steady_for
  }
  inbound {
    component "X12Disassembler" {}
  }
}

send_port "BatchAlert" {
  subscription = "Message.MessageType == 'BatchEdiFailed'"
  retry {
    count    = 3
    interval = setting.retry_interval
  }
  adapter "o365mail" {
    authentication = "O365Ops"
    from           = "noreply@acme.example"
    to             = "ops@acme.example"
    subject        = "Northmart invoices need attention"
  }
}
