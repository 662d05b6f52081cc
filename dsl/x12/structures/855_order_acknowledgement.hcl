transaction_set "855" {
  name          = "order acknowledgement"
  functional_id = "PR"

  segment "BAK" {
    required = true
    max      = 1
  }
  segment "CUR" { max = 1 }
  segment "REF" {}
  segment "PER" { max = 3 }
  segment "TAX" {}
  segment "FOB" {}
  segment "CTP" {}
  segment "CSH" {}
  loop "SAC" {
    label = "charge"
    segment "CUR" { max = 1 }
  }
  segment "ITD" {}
  segment "DTM" { max = 10 }
  segment "LIN" {}
  segment "PID" { max = 200 }
  segment "MEA" {}
  segment "PKG" {}
  segment "TD1" {}
  segment "TD5" {}
  segment "TD3" {}
  segment "TD4" {}
  segment "MAN" {}
  segment "TXI" {}
  loop "N9" {
    segment "DTM" {}
    segment "MSG" {}
    segment "MTX" {}
  }
  loop "N1" {
    label = "party"
    max   = 200
    segment "N2" { max = 2 }
    segment "N3" { max = 2 }
    segment "N4" { max = 1 }
    segment "REF" { max = 12 }
    segment "PER" {}
    segment "FOB" { max = 1 }
    segment "TD1" {}
    segment "TD5" {}
    segment "TD3" {}
    segment "TD4" {}
    segment "PKG" {}
    segment "MSG" {}
    segment "MTX" {}
  }
  loop "ADV" {
    segment "DTM" {}
    segment "MTX" {}
  }
  loop "PO1" {
    label = "line"
    segment "LIN" {}
    segment "CUR" { max = 1 }
    segment "CTP" {}
    segment "MEA" {}
    loop "PID" {
      max = 1000
      segment "MEA" {}
    }
    segment "PO4" {}
    segment "REF" {}
    segment "PER" { max = 3 }
    loop "SAC" {
      label = "charge"
      segment "CUR" { max = 1 }
    }
    segment "CSH" {}
    segment "ITD" { max = 2 }
    segment "TAX" {}
    segment "FOB" {}
    segment "SDQ" {}
    segment "DTM" { max = 10 }
    segment "TD1" {}
    segment "TD5" {}
    segment "TD3" {}
    segment "TD4" {}
    loop "ACK" {
      label = "answer"
      max   = 104
      segment "DTM" { max = 1 }
    }
    segment "MAN" {}
    segment "AMT" { max = 1 }
    segment "TXI" {}
    segment "QTY" {}
    loop "PKG" {
      segment "MEA" {}
    }
    loop "SCH" {
      label = "delivery"
      segment "TD1" {}
      segment "TD5" {}
      segment "TD3" {}
      segment "TD4" {}
      segment "REF" {}
    }
    loop "N9" {
      segment "DTM" {}
      segment "MSG" {}
      segment "MTX" {}
    }
    loop "N1" {
      label = "party"
      segment "N2" { max = 2 }
      segment "N3" { max = 2 }
      segment "N4" { max = 1 }
      segment "REF" {}
      segment "PER" {}
      segment "DTM" {}
      segment "FOB" {}
      segment "SCH" {}
      segment "TD1" {}
      segment "TD5" {}
      segment "TD3" {}
      segment "TD4" {}
      segment "QTY" {}
      segment "PKG" {}
    }
    loop "SLN" {
      label = "subline"
      segment "MSG" {}
      segment "MTX" {}
      segment "PID" {}
      segment "MEA" {}
      segment "CTP" {}
      segment "ACK" {}
      loop "SAC" {
        segment "CUR" {}
      }
      segment "DTM" {}
      segment "PO4" {}
      segment "TAX" {}
      segment "ADV" {}
      segment "QTY" {}
      loop "N9" {
        segment "DTM" {}
        segment "MSG" {}
        segment "MTX" {}
      }
      loop "N1" {
        segment "N2" { max = 2 }
        segment "N3" { max = 2 }
        segment "N4" { max = 1 }
        segment "REF" {}
        segment "PER" {}
      }
    }
  }
  segment "CTT" { max = 1 }
  segment "AMT" { max = 1 }
}
