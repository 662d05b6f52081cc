segment "N1" {
  name  = "party"
  rules = ["R0203", "P0304"]
  N101  = { name = "party role", type = "ID 2/3", required = true }
  N102  = { name = "party name", type = "AN 1/60" }
  N103  = { name = "party id qualifier", type = "ID 1/2" }
  N104  = { name = "party id", type = "AN 2/80" }
}

segment "N2" {
  name = "additional name"
  N201 = { name = "additional name", type = "AN 1/60", required = true }
  N202 = { name = "second additional name", type = "AN 1/60" }
}

segment "N3" {
  name = "street address"
  N301 = { name = "street address", type = "AN 1/55", required = true }
  N302 = { name = "second address line", type = "AN 1/55" }
}

segment "N4" {
  name  = "city, state and postal code"
  rules = ["C0605"]
  N401  = { name = "city", type = "AN 2/30" }
  N402  = { name = "state or province", type = "ID 2/2" }
  N403  = { name = "postal code", type = "ID 3/15" }
  N404  = { name = "country", type = "ID 2/3" }
  N405  = { name = "location qualifier", type = "ID 1/2" }
  N406  = { name = "location id", type = "AN 1/30" }
}

segment "PER" {
  name  = "contact"
  rules = ["P0304", "P0506", "P0708"]
  PER01 = { name = "contact function", type = "ID 2/2", required = true }
  PER02 = { name = "contact name", type = "AN 1/60" }
  PER03 = { name = "contact number qualifier", type = "ID 2/2" }
  PER04 = { name = "contact number", type = "AN 1/80", type_5010 = "AN 1/256" }
  PER05 = { name = "second contact number qualifier", type = "ID 2/2" }
  PER06 = { name = "second contact number", type = "AN 1/80", type_5010 = "AN 1/256" }
  PER07 = { name = "third contact number qualifier", type = "ID 2/2" }
  PER08 = { name = "third contact number", type = "AN 1/80", type_5010 = "AN 1/256" }
}
