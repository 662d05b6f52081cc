# Takes each file from the folder "in", and notes its name and checksum in a logbook.

application "Receipts" {}

receive_port "Files" {
  adapter "file" {
    directory  = "in"
    steady_for = "100ms"
  }
  inbound {
    component "Checksum" { digits = 12 }
  }
}

send_port "Note" {
  subscription = "Config.PortName == 'Files'"
  adapter "logbook" {
    path = "receipts.log"
    line = "{{Message.Checksum}} {{Message.FileName}}"
  }
}
