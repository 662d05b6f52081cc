# Drop files into <state>/sandbox/in.

sandbox {}

settings {
  inbox      = "${sandbox.dir}/in"
  outbox     = "${sandbox.dir}/out"
  steady_for = "100ms"
}
