return {
  navigator = "field path reachable revision",
  field = "direction distance",
  path = "length points",
}
