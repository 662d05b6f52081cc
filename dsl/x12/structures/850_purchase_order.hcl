transaction_set "850" {
  name          = "purchase order"
  functional_id = "PO"

  segment "BEG" {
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
  loop "LDT" {
    segment "QTY" {}
    segment "MTX" {}
    segment "REF" {}
  }
  segment "LIN" {}
  segment "PID" { max = 200 }
  segment "MEA" {}
  segment "PKG" {}
  segment "TD1" {}
  segment "TD5" {}
  segment "TD3" {}
  segment "TD4" {}
  segment "MAN" {}
  segment "CTB" {}
  segment "TXI" {}
  loop "LDT" {
    segment "QTY" {}
    segment "MTX" {}
    segment "REF" {}
  }
  loop "AMT" {
    segment "REF" {}
    segment "DTM" {}
  }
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
    segment "N4" {}
    segment "REF" { max = 12 }
    segment "PER" {}
    segment "FOB" { max = 1 }
    segment "TD1" {}
    segment "TD5" {}
    segment "TD3" {}
    segment "TD4" {}
    segment "PKG" {}
  }
  loop "SPI" {
    any_order = true
    segment "REF" {}
    segment "DTM" {}
    segment "MSG" {}
    segment "MTX" {}
    loop "N1" {
      segment "N2" { max = 2 }
      segment "N3" { max = 2 }
      segment "N4" { max = 1 }
      segment "REF" {}
      segment "MSG" {}
      segment "MTX" {}
    }
    loop "CB1" {
      segment "REF" {}
      segment "DTM" {}
      segment "LDT" {}
      segment "MSG" {}
      segment "MTX" {}
    }
  }
  loop "ADV" {
    segment "DTM" {}
    segment "MTX" {}
  }
  loop "PO1" {
    label    = "line"
    required = true
    segment "LIN" {}
    segment "CUR" { max = 1 }
    loop "CTP" {
      segment "CUR" { max = 1 }
    }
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
      segment "CTP" { max = 1 }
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
    segment "MAN" {}
    segment "MSG" {}
    segment "MTX" {}
    segment "SPI" {}
    segment "TXI" {}
    segment "CTB" {}
    segment "QTY" {}
    loop "SCH" {
      label = "delivery"
      segment "TD1" {}
      segment "TD5" {}
      segment "TD3" {}
      segment "TD4" {}
      segment "REF" {}
    }
    loop "PKG" {
      segment "MEA" {}
    }
    loop "LDT" {
      segment "QTY" {}
      segment "MSG" {}
      segment "MTX" {}
      segment "REF" {}
    }
    loop "N9" {
      segment "DTM" {}
      segment "MEA" {}
      segment "MSG" {}
      segment "MTX" {}
    }
    loop "N1" {
      label = "party"
      segment "N2" { max = 2 }
      segment "N3" { max = 2 }
      segment "N4" { max = 1 }
      segment "QTY" {}
      segment "REF" {}
      segment "PER" {}
      segment "DTM" {}
      segment "FOB" {}
      segment "SCH" {}
      segment "TD1" {}
      segment "TD5" {}
      segment "TD3" {}
      segment "TD4" {}
      segment "PKG" {}
      loop "LDT" {
        segment "MAN" {}
        segment "QTY" {}
        segment "MSG" {}
        segment "MTX" {}
        segment "REF" {}
      }
    }
    loop "SLN" {
      label = "subline"
      segment "MSG" {}
      segment "MTX" {}
      segment "PID" {}
      segment "MEA" {}
      segment "ADV" {}
      segment "DTM" {}
      segment "CTP" {}
      segment "PO4" {}
      segment "TAX" {}
      loop "N9" {
        segment "DTM" {}
        segment "MSG" {}
        segment "MTX" {}
      }
      loop "SAC" {
        segment "CUR" {}
        segment "CTP" {}
      }
      segment "QTY" {}
      loop "N1" {
        segment "N2" { max = 2 }
        segment "N3" { max = 2 }
        segment "N4" { max = 1 }
        segment "REF" {}
        segment "PER" {}
      }
    }
    loop "AMT" {
      segment "REF" {}
    }
  }
  segment "CTT" { max = 1 }
  segment "AMT" { max = 1 }
}
