// A walker crosses a pad, pushes a crate, and jumps. Nothing is drawn.

#include <cstdio>

#include <stillpoint/world.h>

using namespace stillpoint;

int main() try {
  World world = World::open("earthlike");
  const Coordinates start = world.ground().locate(world.viewpoint("landing").position).where;
  world.flatten({.path = {{start}}, .radius = 16, .falloff = 8});

  // A `Ground` is a snapshot, so it must be fetched after the edit.
  const Ground ground = world.ground();
  const Motion feet = ground.motion(start, 0, {.heading = 70});
  Motion ahead = feet;
  ahead.position = feet.position + feet.rotation * Vec3{0.6, 3, 0.4};
  const ObjectId walker = world.add({.motion = feet, .mobility = Mobility::walker});
  const ObjectId crate = world.add({.motion = ahead, .mass = 20, .size = {0.8, 0.8, 0.8}});

  for (int frame = 1; frame <= 600; ++frame) {
    world.set_control(walker, {.velocity = {0, 1.5, 0}, .jump = frame == 290 ? 4.0 : 0.0});
    for (const ContactEvent& event : world.advance(1.0 / 60)) {
      if (!event.began || event.first != walker) continue;
      std::printf("%5.2f s  meets the %s\n", event.time, event.second == crate ? "crate" : "ground");
    }
    if (frame % 60 != 0) continue;
    const ObjectState state = world.state(walker);
    const Location location = ground.locate(state.motion.position);
    std::printf("%5.2f s  at %.6f, %.6f, %.3f m above the ground, %s\n", world.time(), location.where.lat,
                location.where.lon, location.height - ground.height(location.where),
                state.footing == Footing::none ? "in the air" : "on foot");
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
