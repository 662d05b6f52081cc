transaction_set "864" {
  name          = "text message"
  functional_id = "TX"

  segment "BMG" {
    required = true
    max      = 1
  }
  segment "DTM" { max = 10 }
  loop "N1" {
    label = "party"
    segment "N2" { max = 2 }
    segment "N3" { max = 2 }
    segment "N4" { max = 1 }
    segment "REF" { max = 12 }
    segment "PER" { max = 3 }
  }
  loop "MIT" {
    label    = "message"
    required = true
    loop "N1" {
      label = "party"
      segment "N2" { max = 2 }
      segment "N3" { max = 2 }
      segment "N4" { max = 1 }
      segment "REF" { max = 12 }
      segment "PER" { max = 3 }
    }
    segment "MSG" { required = true }
  }
}
