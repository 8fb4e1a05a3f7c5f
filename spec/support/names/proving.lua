return {
  ["tileweld.game.testing"] = "play solve sweep",
}
