# Releases as soon as every invoice of a file is in the batch or set aside.
batch "NorthmartBatch" {
  subscription = "Message.MessageType == 'Invoice810'"
  agreement    = "NorthmartInvoices"
  message_type = "EdiBatch"
  release { source_complete = true }
}
