return {
  joint = [[anchors angle body break_force data destroy force is_destroyed length limits motor other record restore
    set_break_force set_length set_limits set_motor set_spring set_target spring travel type]],
}
