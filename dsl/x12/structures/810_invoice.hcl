transaction_set "810" {
  name          = "invoice"
  functional_id = "IN"

  segment "BIG" {
    required = true
    max      = 1
  }
  segment "NTE" { max = 100 }
  segment "CUR" { max = 1 }
  segment "REF" { max = 12 }
  segment "PER" { max = 3 }
  loop "N1" {
    label = "party"
    max   = 200
    segment "N2" { max = 2 }
    segment "N3" { max = 2 }
    segment "N4" { max = 1 }
    segment "REF" { max = 12 }
    segment "PER" { max = 3 }
  }
  segment "ITD" {}
  segment "DTM" { max = 10 }
  segment "FOB" { max = 1 }
  segment "PID" { max = 200 }
  segment "MEA" {}
  segment "PKG" {}
  loop "N9" {
    segment "MSG" {}
  }
  loop "V1" {
    segment "R4" {}
    segment "DTM" {}
  }
  loop "IT1" {
    label = "line"
    segment "QTY" { max = 5 }
    segment "CUR" { max = 1 }
    segment "IT3" {}
    segment "TXI" {}
    segment "CTP" { max = 25 }
    segment "MEA" {}
    loop "PID" {
      max = 1000
      segment "MEA" {}
    }
    segment "PKG" {}
    segment "PO4" { max = 1 }
    segment "ITD" { max = 2 }
    segment "REF" {}
    segment "PER" { max = 5 }
    segment "SDQ" {}
    segment "DTM" { max = 10 }
    segment "CAD" {}
    loop "SAC" {
      label     = "charge"
      any_order = true
      segment "TXI" {}
      segment "DTM" {}
    }
    loop "SLN" {
      label = "subline"
      segment "DTM" {}
      segment "REF" {}
      segment "PID" {}
      segment "SAC" {}
      segment "TXI" {}
    }
    loop "N1" {
      label = "party"
      segment "N2" { max = 2 }
      segment "N3" { max = 2 }
      segment "N4" { max = 1 }
      segment "REF" {}
      segment "PER" {}
    }
    loop "V1" {
      segment "R4" {}
      segment "DTM" {}
    }
  }
  segment "TDS" {
    required = true
    max      = 1
  }
  segment "TXI" {}
  segment "CAD" { max = 1 }
  segment "AMT" {}
  loop "SAC" {
    label     = "charge"
    any_order = true
    segment "TXI" {}
    segment "DTM" {}
  }
  loop "ISS" {
    segment "PID" { max = 1 }
  }
  segment "CTT" { max = 1 }
}
