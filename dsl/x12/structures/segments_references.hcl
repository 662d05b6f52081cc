segment "REF" {
  name  = "reference"
  rules = ["R0203"]
  REF01 = { name = "reference qualifier", type = "ID 2/3", required = true }
  REF02 = { name = "reference number", type = "AN 1/30", type_5010 = "AN 1/50" }
  REF03 = { name = "reference description", type = "AN 1/80" }
  REF04 = { name = "further references", type = "composite" }
}

segment "N9" {
  name  = "extended reference"
  rules = ["R0203"]
  N901  = { name = "reference qualifier", type = "ID 2/3", required = true }
  N902  = { name = "reference number", type = "AN 1/30", type_5010 = "AN 1/50" }
  N903  = { name = "reference description", type = "AN 1/45" }
  N904  = { name = "reference date", type = "DT 8/8" }
  N905  = { name = "reference time", type = "TM 4/8" }
  N907  = { name = "further references", type = "composite" }
}

segment "DTM" {
  name  = "date and time"
  rules = ["R020305", "P0506"]
  DTM01 = { name = "date qualifier", type = "ID 3/3", required = true }
  DTM02 = { name = "date", type = "DT 8/8" }
  DTM03 = { name = "time", type = "TM 4/8" }
  DTM04 = { name = "time zone", type = "ID 2/2" }
  DTM05 = { name = "period format", type = "ID 2/3" }
  DTM06 = { name = "period", type = "AN 1/35" }
}

segment "NTE" {
  name  = "note"
  NTE01 = { name = "note type", type = "ID 3/3" }
  NTE02 = { name = "note text", type = "AN 1/80", required = true }
}

segment "MSG" {
  name  = "message text"
  MSG01 = { name = "message text", type = "AN 1/264", required = true }
}

segment "MTX" {
  name  = "long text"
  MTX01 = { name = "note type", type = "ID 3/3" }
  MTX02 = { name = "text", type = "AN 1/4096" }
  MTX03 = { name = "further text", type = "AN 1/4096" }
}

segment "MIT" {
  name  = "message title"
  MIT01 = { name = "message id", type = "AN 1/30", type_5010 = "AN 1/50", required = true }
  MIT02 = { name = "message title", type = "AN 1/80" }
}
