transaction_set "824" {
  name          = "application advice"
  functional_id = "AG"

  segment "BGN" {
    required = true
    max      = 1
  }
  loop "N1" {
    label = "party"
    segment "N2" { max = 2 }
    segment "N3" { max = 2 }
    segment "N4" { max = 1 }
    segment "REF" { max = 12 }
    segment "PER" { max = 3 }
  }
  loop "OTI" {
    label    = "result"
    required = true
    segment "REF" { max = 12 }
    segment "DTM" { max = 2 }
    segment "PER" { max = 3 }
    segment "AMT" {}
    segment "QTY" {}
    loop "TED" {
      label = "error"
      segment "CTX" {}
      segment "NTE" { max = 100 }
      segment "RED" {}
    }
    loop "LM" {
      loop "LQ" {
        segment "RED" {}
      }
    }
  }
}
