// A game that runs on the server. A chest lies near the start. A player who walks up to it scores, the nearby players
// are notified, and the chest moves. The chest's data holds the count, so the game continues after a restart.
//
//   treasure [DATABASE [HOST:PORT [CERTIFICATE KEY]]]      and then: stillpoint view --connect http://127.0.0.1:7420
//
// On any address but loopback, the server needs the two PEM files, and a token: stillpoint token add ada --db DATABASE

#include <cmath>
#include <csignal>
#include <cstdio>

#include <stillpoint/server.h>

using namespace stillpoint;

namespace {

Server* running = nullptr;

/// Returns a location near the start, which is farther away each time that the chest is found.
Motion hiding_place(const World& world, int found) {
  const Motion start = world.viewpoint("landing");
  const double meters = 8.0 + 4.0 * found;
  const Vec3 way{meters * std::sin(2.4 * found), meters * std::cos(2.4 * found), 0};
  const Coordinates where = world.ground().locate(start.position + start.rotation * way).where;
  return {.position = world.ground().position(where, 0.3), .rotation = world.ground().rotation(where, {})};
}

ObjectId find_or_make_chest(World& world) try { return world.find_object("chest"); } catch (const NotFound&) {
  return world.add(
      {.motion = hiding_place(world, 0), .form = Form::box, .size = {0.9, 0.6, 0.6}, .name = "chest", .data = "0"});
}

}  // namespace

int main(int count, char** words) try {
  Server server("earthlike", {.database = count > 1 ? words[1] : "treasure.db",
                              .listen = count > 2 ? words[2] : "127.0.0.1:7420",
                              .certificate = count > 3 ? words[3] : "",
                              .key = count > 4 ? words[4] : ""});
  World world = server.world();
  const ObjectId chest = find_or_make_chest(world);

  running = &server;
  for (const int number : {SIGINT, SIGTERM}) std::signal(number, [](int) { running->stop(); });
  std::printf("listening on %s\n", server.url().c_str());
  std::fflush(stdout);
  server.run([&](const Tick& tick) {
    const Object now = world.object(chest);
    for (const PlayerEvent& event : tick.events) {
      if (event.kind == PlayerEvent::Kind::message && event.bytes == "score") server.send(event.player, now.data);
    }
    for (const Neighbor& neighbor : world.within(now.motion.position, 2.0)) {
      const Object finder = world.object(neighbor.id);
      if (!finder.player) continue;
      const int found = std::stoi(now.data) + 1;
      world.set_data(chest, std::to_string(found));
      world.set_motion(chest, hiding_place(world, found));
      server.send_near(now.motion.position, 500.0, finder.name + " found the chest");
      break;
    }
  });
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
