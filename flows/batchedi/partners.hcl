party "Acme" { x12_id = "YOURCO" }
party "Northmart" { x12_id = "NORTHMART" }

agreement "NorthmartInvoices" {
  sender             = "Acme"
  receiver           = "Northmart"
  version            = "004010"
  usage              = setting.usage
  acknowledge_within = "24h"
  guide              = "Northmart810"
  # In names and descriptions, an accent is dropped and a delimiter becomes a space.
  on_bad_character = "replace"
}

# Northmart is an invented retailer. It takes freight and tax, and wants both in the total.
guide "Northmart810" {
  transaction_set = "810"

  segment "BIG" {
    element "BIG04" { required = true }
    element "BIG07" {
      required = true
      codes    = ["DI", "CR"]
    }
  }
  segment "REF" {
    qualifier = "IA"
    required  = true
  }
  segment "N1" {
    qualifier = "ST"
    required  = true
    max_use   = 1
    element "N104" {
      required = true
      pattern  = "[0-9]{4}"
    }
  }
  segment "ITD" { required = true }
  segment "IT1" {
    required = true
    element "IT104" { required = true }
  }
  segment "SAC" {
    element "SAC02" {
      required = true
      codes    = ["D240", "C310"]
    }
  }
  segment "CTT" { required = true }

  total { tax = "included" }
}
