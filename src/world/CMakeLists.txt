stillpoint_module(world FOLDERS file query scene USES formats)
stillpoint_module(physics FOLDERS physics USES world NEEDS bullet)
stillpoint_module(site FOLDERS site USES physics)
