return {
  ["tileweld.game"] = "new",
  game = "alpha data destroy finished level load next reload restart restore save step update warnings",
  level = [[add_room after emit entities every game index input map name on pressed remove_room spawn start terrain
    time wait world]],
  marker = "col height kind properties row width x y",
  entity = "body control controller draw_position height id kind level position remove removed shape teleport width",
}
