return {
  hit = "body fraction normal shape x y",
}
