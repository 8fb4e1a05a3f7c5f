return {
  c = [[tw_chains_free tw_check_shape tw_find_groups tw_find_rectangles tw_grid_bounds tw_grid_free
    tw_grid_from_bytes tw_grid_from_rows tw_grid_from_text tw_grid_get tw_grid_new tw_grid_set tw_groups_free
    tw_outlines_free tw_owners_free tw_rects_free tw_strerror tw_terrain_add_material tw_terrain_add_object
    tw_terrain_add_sheet tw_terrain_bounds tw_terrain_change_done tw_terrain_contains tw_terrain_define tw_terrain_fill
    tw_terrain_free tw_terrain_get tw_terrain_get_stats tw_terrain_journal tw_terrain_load tw_terrain_material
    tw_terrain_nearest_free tw_terrain_new tw_terrain_next_change tw_terrain_outlines tw_terrain_owner
    tw_terrain_pending tw_terrain_remove tw_terrain_reset_journal tw_terrain_same_region tw_terrain_solids_in
    tw_terrain_stamp tw_terrain_stream tw_terrain_to_grid tw_trace_chains
    tw_default_filter tw_default_material tw_default_sheet_def tw_default_terrain_def tw_terrain_raycast
    tw_one_way_drop_through tw_one_way_forget tw_one_way_free tw_one_way_holds tw_one_way_new tw_one_way_track]],
}
