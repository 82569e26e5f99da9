#pragma once

#include <algorithm>

#include "viewer/session.h"

namespace stillpoint::engine::viewer {

/// The part of a session that is rebuilt when the world file changes. Its members refer to each other, so it must not
/// be moved.
struct Session::Scene {
  Scene(World own, Executor& executor, const LodOptions& options)
      : world(std::move(own)),
        simulation(world),
        display(world, executor, options),
        camera_controller(world, simulation, display.transform()) {
    display.prepare();
  }

  World world;
  Simulation simulation;
  Display display;
  CameraController camera_controller;
};

inline bool has_object(const World& world, std::string_view name) {
  return std::ranges::any_of(world.objects.all(), [&](const auto& entry) { return entry.second.name == name; });
}

template <class Named>
std::optional<std::size_t> index_named(const std::vector<Named>& items, std::string_view name) {
  const auto found = std::ranges::find(items, name, &Named::name);
  return found == items.end() ? std::nullopt : std::optional<std::size_t>(found - items.begin());
}

}  // namespace stillpoint::engine::viewer
