return {
  ["tileweld.love"] = "draw view world",
  piece = [[after before category chunk friction mask one_way points properties restitution sensor
    type x y]],
  rule = "holds track",
}
