// The function that adds each command, in the order of --help. To add a command, write a file in this folder like
// height.cpp, and list its function here. A command that needs an optional part goes in that part's subfolder.
STILLPOINT_COMMAND(add_new_command)
STILLPOINT_COMMAND(add_info_command)
STILLPOINT_COMMAND(add_height_command)
STILLPOINT_COMMAND(add_render_command)
STILLPOINT_COMMAND(add_tour_command)
#ifdef STILLPOINT_RENDER
STILLPOINT_COMMAND(add_devices_command)
#endif
#ifdef STILLPOINT_VIEWER
STILLPOINT_COMMAND(add_view_command)
#endif
STILLPOINT_COMMAND(add_map_command)
STILLPOINT_COMMAND(add_mesh_command)
STILLPOINT_COMMAND(add_raycast_command)
STILLPOINT_COMMAND(add_scan_command)
STILLPOINT_COMMAND(add_simulate_command)
STILLPOINT_COMMAND(add_jitter_command)
STILLPOINT_COMMAND(add_import_command)
STILLPOINT_COMMAND(add_export_commands)
#ifdef STILLPOINT_NET
STILLPOINT_COMMAND(add_serve_command)
STILLPOINT_COMMAND(add_token_commands)
STILLPOINT_COMMAND(add_backup_command)
#ifdef STILLPOINT_CLUSTER
STILLPOINT_COMMAND(add_migrate_command)
#endif
STILLPOINT_COMMAND(add_bots_command)
#endif
