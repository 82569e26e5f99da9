stillpoint_module(world FOLDERS collision file query scene USES formats NEEDS bullet)
stillpoint_module(physics FOLDERS physics USES world)
stillpoint_module(site FOLDERS site USES physics)
