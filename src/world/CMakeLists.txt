stillpoint_module(world FOLDERS file query scene USES formats)
stillpoint_module(physics FOLDERS physics USES world NEEDS bullet)
