segment "HL" {
  name = "level"
  HL01 = { name = "level id", type = "AN 1/12", required = true }
  HL02 = { name = "parent level id", type = "AN 1/12" }
  HL03 = { name = "level type", type = "ID 1/2", required = true }
  HL04 = { name = "has children", type = "ID 1/1" }
}

segment "SN1" {
  name  = "quantity shipped"
  SN101 = { name = "line number", type = "AN 1/20" }
  SN102 = { name = "quantity shipped", type = "R 1/10", required = true }
  SN103 = { name = "unit of measure", type = "ID 2/2", required = true }
  SN105 = { name = "quantity ordered", type = "R 1/15" }
}

segment "PRF" {
  name  = "order reference"
  PRF01 = { name = "purchase order number", type = "AN 1/22", required = true }
  PRF02 = { name = "release number", type = "AN 1/30" }
  PRF04 = { name = "order date", type = "DT 8/8" }
}

segment "TD1" {
  name  = "packages and weight"
  TD101 = { name = "packaging", type = "AN 3/5" }
  TD102 = { name = "number of packages", type = "N0 1/7" }
  TD105 = { name = "description of the goods", type = "AN 1/50" }
  TD106 = { name = "weight qualifier", type = "ID 1/2" }
  TD107 = { name = "weight", type = "R 1/10" }
  TD108 = { name = "unit of weight", type = "ID 2/2" }
}

segment "TD3" {
  name  = "equipment"
  TD301 = { name = "equipment type", type = "ID 2/2" }
  TD302 = { name = "equipment initial", type = "AN 1/4" }
  TD303 = { name = "equipment number", type = "AN 1/10", type_5010 = "AN 1/15" }
}

segment "TD4" {
  name  = "special handling"
  TD401 = { name = "special handling", type = "ID 2/3" }
  TD404 = { name = "handling description", type = "AN 1/80" }
}

segment "TD5" {
  name  = "routing"
  rules = ["C0203"]
  TD501 = { name = "routing sequence", type = "ID 1/2" }
  TD502 = { name = "carrier id qualifier", type = "ID 1/2" }
  TD503 = { name = "carrier id", type = "AN 2/80" }
  TD504 = { name = "transport method", type = "ID 1/2" }
  TD505 = { name = "routing", type = "AN 1/35" }
  TD512 = { name = "service level", type = "ID 2/2" }
}

segment "CAD" {
  name  = "carrier"
  rules = ["R0504", "C0708"]
  CAD01 = { name = "transport method", type = "ID 1/2" }
  CAD04 = { name = "carrier code", type = "ID 2/4" }
  CAD05 = { name = "routing", type = "AN 1/35" }
  CAD06 = { name = "order status", type = "ID 2/2" }
  CAD07 = { name = "reference qualifier", type = "ID 2/3" }
  CAD08 = { name = "reference number", type = "AN 1/30", type_5010 = "AN 1/50" }
}

segment "MAN" {
  name  = "marks and numbers"
  MAN01 = { name = "marks qualifier", type = "ID 1/2", required = true }
  MAN02 = { name = "marks and numbers", type = "AN 1/48", required = true }
}

segment "PKG" {
  name  = "packaging"
  PKG01 = { name = "description type", type = "ID 1/1" }
  PKG05 = { name = "packaging description", type = "AN 1/80" }
}
