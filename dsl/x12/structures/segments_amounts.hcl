segment "SAC" {
  name  = "allowance or charge"
  rules = ["P0304", "P0607", "P0910"]
  SAC01 = { name = "allowance or charge indicator", type = "ID 1/1", required = true, codes = ["A", "C", "N", "P", "Q", "R", "S"] }
  SAC02 = { name = "allowance or charge code", type = "ID 4/4" }
  SAC03 = { name = "agency", type = "ID 2/2" }
  SAC04 = { name = "agency's code", type = "AN 1/10" }
  SAC05 = { name = "allowance or charge amount", type = "N2 1/15" }
  SAC06 = { name = "percent qualifier", type = "ID 1/1" }
  SAC07 = { name = "percent", type = "R 1/6" }
  SAC08 = { name = "rate", type = "R 1/9" }
  SAC09 = { name = "unit of measure", type = "ID 2/2" }
  SAC10 = { name = "quantity", type = "R 1/15" }
  SAC12 = { name = "handling method", type = "ID 2/2" }
  SAC13 = { name = "reference number", type = "AN 1/30", type_5010 = "AN 1/50" }
  SAC15 = { name = "allowance or charge description", type = "AN 1/80" }
}

segment "TXI" {
  name  = "tax"
  rules = ["R020306", "P0405"]
  TXI01 = { name = "tax type", type = "ID 2/2", required = true }
  TXI02 = { name = "tax amount", type = "R 1/18" }
  TXI03 = { name = "tax percent", type = "R 1/10" }
  TXI04 = { name = "jurisdiction qualifier", type = "ID 2/2" }
  TXI05 = { name = "jurisdiction", type = "AN 1/10" }
  TXI06 = { name = "tax exemption", type = "ID 1/1" }
  TXI08 = { name = "taxable amount", type = "R 1/9" }
  TXI09 = { name = "tax id", type = "AN 1/20" }
}

segment "TDS" {
  name  = "invoice total"
  TDS01 = { name = "invoice total", type = "N2 1/15", required = true }
  TDS02 = { name = "amount open to discount", type = "N2 1/15" }
  TDS03 = { name = "total after discount", type = "N2 1/15" }
  TDS04 = { name = "terms discount", type = "N2 1/15" }
}

segment "AMT" {
  name  = "amount"
  AMT01 = { name = "amount qualifier", type = "ID 1/3", required = true }
  AMT02 = { name = "amount", type = "R 1/18", required = true }
}

segment "ISS" {
  name  = "shipment summary"
  rules = ["R010305", "P0102", "P0304"]
  ISS01 = { name = "units shipped", type = "R 1/10" }
  ISS02 = { name = "unit of measure", type = "ID 2/2" }
  ISS03 = { name = "weight", type = "R 1/10" }
  ISS04 = { name = "unit of weight", type = "ID 2/2" }
  ISS05 = { name = "volume", type = "R 1/8" }
}

segment "CTT" {
  name  = "line count"
  CTT01 = { name = "line count", type = "N0 1/6", required = true }
  CTT02 = { name = "hash total", type = "R 1/10" }
}
