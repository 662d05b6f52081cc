map "Recursion" {
  template {
    match  = "/Parts"
    output = apply_templates("Part")
  }
  template {
    match = "Part"
    param "above" { default = 0 }
    variable "weight" { value = param.above + decimal("@weight") }
    output = { id = value("Id"), weight = var.weight, parts = apply_templates("Part", { params = { above = var.weight } }) }
  }
}
