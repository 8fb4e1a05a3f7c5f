return {
  view = "draw set update",
}
