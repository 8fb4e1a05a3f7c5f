return {
  ["tileweld.baked"] = "terrain",
  ground = "destroy drop_through is_destroyed locate update",
}
