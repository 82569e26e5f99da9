#pragma once

#include <sstream>

#include "net/server/routes.h"
#include "net/transport/crypto.h"
#include "target.h"
#include "world/file/world_file.h"

namespace stillpoint::engine::fuzz {

/// A server's insides with no port, on a saved world of its own.
struct Arena {
  struct Scratch {
    Scratch() { std::filesystem::create_directories(path); }
    ~Scratch() {
      std::error_code ignored;
      std::filesystem::remove_all(path, ignored);
    }
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;

    std::filesystem::path path = std::filesystem::temp_directory_path() / ("stillpoint-fuzz-" + net::random_hex(8));
  };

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
  static World read() {
    std::istringstream stream(text);
    return read_world(stream, "fuzz.toml");
  }

  void tick() {
    lobby.advance();
    lobby.update();
    loop.poll();
  }

  /// Ends an input, and takes out what it made, so that the next depends on it as little as may be.
  void clear() {
    lobby.close("");
    authority.storage->flush();
    while (!world.objects.all().empty()) simulation.remove(world.objects.all().begin()->first);
    while (!world.edits.empty()) world.undo(world.edits.begin()->first);
    world.last_edit = world.fixed_edits;
    simulation.add({.id = known, .motion = lobby.start().motion});
    tick();
  }

  /// An object that is always there.
  static constexpr ObjectId known{0x1111111111111111, 0x1111111111111111};

  Scratch scratch;
  server::Settings settings{"fuzz", text, scratch.path / "fuzz.db"};
  World world = read();
  Simulation simulation{world};
  net::Loop loop;
  server::AuthoritativeWorld authority{world, simulation, loop, settings};
  server::Lobby lobby{authority};
  server::Routes routes{authority, lobby, loop, {.host = "127.0.0.1", .port = 7420}};
};

/// One serves many inputs, and is then made anew.
inline Arena& arena() {
  static std::unique_ptr<Arena> own;
  static int uses = 0;
  if (own && ++uses % 500 == 0) own.reset();
  if (!own) own = std::make_unique<Arena>();
  own->clear();
  return *own;
}

}  // namespace stillpoint::engine::fuzz
