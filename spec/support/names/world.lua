return {
  ["tileweld.box2d"] = "version world",
  world = [[bodies body cast changes destroy gravity is_destroyed joint joints meter on overlap query raycast
    raycast_all set_gravity step terrains]],
  body = [[angle angular_damping angular_velocity apply_angular_impulse apply_force apply_impulse apply_torque bounds
    box bullet capsule center_of_mass chain circle contacts data destroy drop_through enabled fixed_rotation
    gravity_scale inertia is_awake is_destroyed joints linear_damping love_body mass polygon position record restore
    set_angle
    set_angular_damping set_angular_velocity set_bullet set_enabled set_fixed_rotation set_gravity_scale
    set_linear_damping set_mass set_position set_type set_velocity shapes to_local to_world type velocity
    velocity_at wake]],
  shape = [[body category data density destroy friction in_category is_destroyed is_sensor
    mask one_way restitution senses
    set_category set_density set_friction set_mask set_one_way set_restitution set_surface_speed surface_speed]],
  contact = [[body col flip friction layer normal one_way other properties row shape speed terrain tile x y]],
}
