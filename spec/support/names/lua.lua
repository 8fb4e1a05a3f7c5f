return {
  tileweld = "Grid load terrain tile version",
}
