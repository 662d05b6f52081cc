transaction_set "856" {
  name          = "ship notice"
  functional_id = "SH"

  segment "BSN" {
    required = true
    max      = 1
  }
  segment "DTM" { max = 10 }
  loop "HL" {
    label    = "level"
    required = true
    segment "LIN" { max = 1 }
    segment "SN1" { max = 1 }
    segment "SLN" {}
    segment "PRF" { max = 1 }
    segment "PO4" { max = 1 }
    segment "PID" { max = 200 }
    segment "MEA" {}
    segment "PKG" {}
    segment "TD1" {}
    segment "TD5" {}
    segment "TD3" {}
    segment "TD4" {}
    segment "REF" {}
    segment "PER" { max = 3 }
    loop "LH1" {
      segment "PER" {}
    }
    loop "CLD" {
      segment "REF" {}
    }
    segment "MAN" {}
    segment "DTM" { max = 10 }
    segment "FOB" { max = 1 }
    segment "PAL" { max = 1 }
    loop "N1" {
      label = "party"
      max   = 200
      segment "N2" { max = 2 }
      segment "N3" { max = 2 }
      segment "N4" { max = 1 }
      segment "REF" { max = 12 }
      segment "PER" { max = 3 }
      segment "FOB" { max = 1 }
    }
    segment "SDQ" {}
    segment "CUR" { max = 1 }
    loop "SAC" {
      label = "charge"
      segment "CUR" { max = 1 }
    }
    loop "V1" {
      segment "R4" {}
      segment "DTM" {}
    }
  }
  segment "CTT" { max = 1 }
}
