# Every night, the invoices approved since the last run go to a retailer as one X12 810 file.

application "AcmeEdi" {
  namespace      = "acme.edi"
  exception_type = "EdiInvoiceFailed"
}

# Each attempt at delivery draws its own number.
variable "ControlNumber" { single_use = true }

message_type "InvoiceBatch" {
  format = "json"
  promotion "BatchDate" { path = "$.batchDate" }
}

message_type "EdiInvoiceFailed" { format = "json" }
message_type "EdiInvoiceSent" { format = "text" }
