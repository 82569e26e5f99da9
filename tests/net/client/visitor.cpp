// Runs a player in its own process: visitor URL NAME VIEWPOINT. The player goes to the viewpoint, walks a little, and
// prints a line about itself. When another player arrives, it prints a line about that player. Each line has the date,
// the world's time, the footing, and the position in the spinning frame and in the non-rotating frame.

#include <chrono>
#include <cstdio>
#include <thread>

#include <stillpoint/client.h>

using namespace stillpoint;

int main(int count, char** words) try {
  if (count != 4) return 2;
  Client client(words[1], {.name = words[2]});
  World world = client.world();
  const auto run = [&](int frames) {
    for (int frame = 0; frame < frames; ++frame) {
      for (const ClientEvent& event : client.update(1.0 / 60)) {
        if (event.kind == ClientEvent::Kind::corrected || event.kind == ClientEvent::Kind::ended)
          throw Error("corrected or ended");
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(16));
    }
  };
  const auto tell = [&](ObjectId id) {
    const ObjectState state = world.state(id);
    const Position& own = state.motion.position;
    const Position far = world.convert(state.motion, {0, false}).position;
    std::printf("%lld %.6f %d %lld %lld %lld %lld %lld %lld\n", static_cast<long long>(std::time(nullptr)),
                world.time(), static_cast<int>(state.footing), static_cast<long long>(own.x),
                static_cast<long long>(own.y), static_cast<long long>(own.z), static_cast<long long>(far.x),
                static_cast<long long>(far.y), static_cast<long long>(far.z));
    std::fflush(stdout);
  };
  const auto go_and_walk = [&](const char* viewpoint) {
    client.go_to(viewpoint);
    while (world.within(world.viewpoint(viewpoint).position, 1.0).empty()) run(1);
    world.set_control(client.self(), {.velocity = {1, 3, 0}});
    run(60);
    world.set_control(client.self(), {});
    run(45);
    tell(client.self());
  };
  go_and_walk(words[3]);
  while (world.objects().size() < 2) run(1);
  run(60);
  for (const ObjectId id : world.objects()) {
    if (id != client.self()) tell(id);
  }
  run(1 << 20);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
