transaction_set "997" {
  name          = "functional acknowledgement"
  functional_id = "FA"
  closed        = true

  segment "AK1" {
    required = true
    max      = 1
  }
  loop "AK2" {
    label = "set"
    loop "AK3" {
      segment "AK4" { max = 99 }
    }
    segment "AK5" {
      required = true
      max      = 1
    }
  }
  segment "AK9" {
    required = true
    max      = 1
  }
}
