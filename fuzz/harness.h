#pragma once

#include <sstream>

#include "net/server/http/router.h"
#include "scratch.h"
#include "target.h"
#include "world/file/world_file.h"

namespace stillpoint::engine::fuzz {

/// A server without a listening port, on a saved world in a temporary folder.
struct Harness {
  static constexpr const char* text = R"(format = 1
[[body]]
name = "home"
radius = 100000
day = 7200
layer = [{ wavelength = 900, amplitude = 40, octaves = 3 }]
[[body]]
name = "plain"
size = 5000
[[viewpoint]]
name = "start"
at = [10, 20, 0]
[[object]]
at = [10, 20, 3]
mass = 1
)";
  /// `more` is added to the world file.
  explicit Harness(const std::string& more = "") : world(read(more)) {}

  static World read(const std::string& more = "") {
    std::istringstream stream(text + more);
    return read_world(stream, "fuzz.toml");
  }

  void tick() {
    sessions.advance(false);
    sessions.update();
    loop.poll();
  }

  /// Ends an input and removes what it made, so that the next input depends on it as little as possible.
  void clear() {
    sessions.close("");
    authority.storage->flush();
    while (!world.objects.all().empty()) simulation.remove(world.objects.all().begin()->first);
    while (!world.edits.empty()) world.undo(world.edits.begin()->first);
    world.last_edit = world.fixed_edits;
    simulation.add({.id = known, .motion = sessions.start().motion});
    tick();
  }

  /// The id of an object that exists at the start of every input.
  static constexpr ObjectId known{0x1111111111111111, 0x1111111111111111};

  Scratch scratch;
  server::Settings settings{{.database = (scratch.path / "fuzz.db").string()}, "fuzz", text};
  World world;
  Simulation simulation{world};
  net::Loop loop;
  server::AuthoritativeWorld authority{world, simulation, loop, settings};
  server::Sessions sessions{authority};
  server::Router router{authority, sessions, loop, {.host = "127.0.0.1", .port = 7420}};
};

/// Returns the harness, cleared for the next input. It is replaced every 500 inputs.
inline Harness& harness() {
  // At exit, this ends the server's threads before any static that they use is destroyed.
  thread_local std::unique_ptr<Harness> own;
  static int uses = 0;
  if (own && ++uses % 500 == 0) own.reset();
  if (!own) own = std::make_unique<Harness>();
  own->clear();
  return *own;
}

}  // namespace stillpoint::engine::fuzz
