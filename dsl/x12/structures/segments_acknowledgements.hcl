segment "AK1" {
  name  = "acknowledged group"
  AK101 = { name = "functional id", type = "ID 2/2", required = true }
  AK102 = { name = "group control number", type = "N0 1/9", required = true }
  AK103 = { name = "version", type = "AN 1/12" }
}

segment "AK2" {
  name  = "acknowledged set"
  AK201 = { name = "transaction set", type = "ID 3/3", required = true }
  AK202 = { name = "set control number", type = "AN 4/9", required = true }
  AK203 = { name = "implementation guide", type = "AN 1/35" }
}

segment "AK3" {
  name  = "segment error"
  AK301 = { name = "segment id", type = "ID 2/3", required = true }
  AK302 = { name = "segment position", type = "N0 1/6", type_5010 = "N0 1/10", required = true }
  AK303 = { name = "loop id", type = "AN 1/6" }
  AK304 = { name = "segment error code", type = "ID 1/3" }
}

segment "AK4" {
  name  = "element error"
  AK401 = { name = "element position", type = "composite", required = true }
  AK402 = { name = "element dictionary number", type = "N0 1/4" }
  AK403 = { name = "element error code", type = "ID 1/3", required = true }
  AK404 = { name = "bad value", type = "AN 1/99" }
}

segment "AK5" {
  name  = "set result"
  AK501 = { name = "set status", type = "ID 1/1", required = true }
  AK502 = { name = "set error code", type = "ID 1/3" }
}

segment "AK9" {
  name  = "group result"
  AK901 = { name = "group status", type = "ID 1/1", required = true }
  AK902 = { name = "sets declared", type = "N0 1/6", required = true }
  AK903 = { name = "sets received", type = "N0 1/6", required = true }
  AK904 = { name = "sets accepted", type = "N0 1/6", required = true }
  AK905 = { name = "group error code", type = "ID 1/3" }
}

segment "IK3" {
  name  = "segment error"
  IK301 = { name = "segment id", type = "ID 2/3", required = true }
  IK302 = { name = "segment position", type = "N0 1/10", required = true }
  IK303 = { name = "loop id", type = "AN 1/6" }
  IK304 = { name = "segment error code", type = "ID 1/3" }
}

segment "IK4" {
  name  = "element error"
  IK401 = { name = "element position", type = "composite", required = true }
  IK402 = { name = "element dictionary number", type = "N0 1/4" }
  IK403 = { name = "element error code", type = "ID 1/3", required = true }
  IK404 = { name = "bad value", type = "AN 1/99" }
}

segment "IK5" {
  name  = "set result"
  IK501 = { name = "set status", type = "ID 1/1", required = true }
  IK502 = { name = "set error code", type = "ID 1/3" }
}

segment "CTX" {
  name  = "context"
  CTX01 = { name = "context", type = "composite", required = true }
  CTX02 = { name = "segment id", type = "ID 2/3" }
  CTX03 = { name = "segment position", type = "N0 1/10" }
  CTX05 = { name = "element position", type = "composite" }
}

segment "OTI" {
  name  = "result for a document"
  OTI01 = { name = "result", type = "ID 1/2", required = true }
  OTI02 = { name = "reference qualifier", type = "ID 2/3", required = true }
  OTI03 = { name = "reference number", type = "AN 1/30", type_5010 = "AN 1/50", required = true }
  OTI04 = { name = "original sender", type = "AN 2/15" }
  OTI05 = { name = "original receiver", type = "AN 2/15" }
  OTI06 = { name = "original date", type = "DT 8/8" }
  OTI07 = { name = "original time", type = "TM 4/8" }
  OTI08 = { name = "group control number", type = "N0 1/9" }
  OTI09 = { name = "set control number", type = "AN 4/9" }
  OTI10 = { name = "transaction set", type = "ID 3/3" }
}

segment "TED" {
  name  = "application error"
  TED01 = { name = "error code", type = "ID 1/3", required = true }
  TED02 = { name = "error text", type = "AN 1/60" }
  TED03 = { name = "segment id", type = "ID 2/3" }
  TED04 = { name = "segment position", type = "N0 1/6", type_5010 = "N0 1/10" }
  TED05 = { name = "element position", type = "composite" }
  TED07 = { name = "bad value", type = "AN 1/99" }
  TED08 = { name = "correct value", type = "AN 1/99" }
}

segment "RED" {
  name  = "related data"
  RED01 = { name = "related data", type = "AN 1/80", required = true }
}
