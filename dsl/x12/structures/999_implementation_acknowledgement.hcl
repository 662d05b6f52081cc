transaction_set "999" {
  name          = "implementation acknowledgement"
  functional_id = "FA"
  closed        = true

  segment "AK1" {
    required = true
    max      = 1
  }
  loop "AK2" {
    label = "set"
    loop "IK3" {
      segment "CTX" { max = 10 }
      loop "IK4" {
        segment "CTX" { max = 10 }
      }
    }
    segment "IK5" {
      required = true
      max      = 1
    }
  }
  segment "AK9" {
    required = true
    max      = 1
  }
}
