return {
  ["tileweld.game"] = "new",
  ["tileweld.game.testing"] = "play sweep",
  game = "alpha data destroy finished level load next reload restart step update warnings",
  level = [[add_room after emit entities every game index input map name on pressed spawn start terrain
    time wait world]],
  marker = "col height kind properties row width x y",
  entity = "body control controller draw_position height kind remove removed shape teleport width",
}
