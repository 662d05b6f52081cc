# Moves each file from one folder to another. Rename the folder and the application, and build on it.

application "Starter" {}

receive_port "In" {
  adapter "file" {
    directory  = setting.inbox
    steady_for = setting.steady_for
  }
}

send_port "Out" {
  subscription = "Config.PortName == 'In'"
  adapter "file" {
    directory = setting.outbox
    filename  = "{{Message.FileName}}"
  }
}
