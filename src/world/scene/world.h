#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/space/attitude.h"
#include "ground/lod/eye.h"
#include "world/scene/models.h"
#include "world/scene/objects.h"

// The object system: what there is, at its true position. It knows of no eye and no picture.
namespace stillpoint::engine {

/// In degrees, as seen from some place: clockwise from north, and up from level.
struct SunAngles {
  double azimuth = 0.0;
  double elevation = 0.0;
};

struct Viewpoint {
  std::string name;
  std::size_t body = 0;
  Place place;
  Attitude attitude;
  double fov = 60.0;
  std::optional<SunAngles> sun;
  std::optional<WorldTime> time;
};

/// What a server holds its players to.
struct Rules {
  std::optional<double> speed_limit;
  bool free_travel = true;  ///< Whether they may jump anywhere, or only to viewpoints.
  double sight = 500.0;     ///< They hear of a thing from so many times its reach.
  std::size_t max_objects = 1000;
  std::size_t max_edits = 100;

  /// With no limit given, it grows with the height above the datum, as flight in the viewer does.
  [[nodiscard]] double speed_limit_at(double height) const {
    return speed_limit.value_or(340.0 + 4.0 * std::max(height, 0.0));
  }
};

struct World {
  std::vector<Body> bodies;  ///< At least one.
  std::vector<Viewpoint> viewpoints;
  Objects objects;
  Models models;
  Rules rules;
  WorldTime time{};

  struct BodyEdit {
    std::size_t body = 0;
    std::shared_ptr<const Edit> edit;
    std::string owner;  ///< On a server, who may undo it.
  };
  std::map<std::uint64_t, BodyEdit> edits;  ///< By sequence number.
  std::uint64_t last_edit = 0;
  std::uint64_t fixed_edits = 0;   ///< Those up to this number cannot be undone.
  std::uint64_t edit_changes = 0;  ///< Counts edits and undoings, and changes of a client's elevation tiles.
  /// Hears of each edit once it is made, or undone.
  std::function<void(const BodyEdit&, bool made)> edit_observer;

  [[nodiscard]] Ephemeris ephemeris() const { return {bodies, time}; }

  /// Gives a body a new ground, with the flatten over all that it had, and gives the edit's sequence number.
  std::uint64_t flatten(std::size_t body, Flatten flatten, std::string owner = {});
  /// Of one that has its number. Throws if that is taken.
  void restore(const BodyEdit& edit);
  /// Gives the body that it was on. Later edits keep the heights that they were given. Throws for an unknown number.
  std::size_t undo(std::uint64_t edit);

  /// Both throw for an unknown name, and list the known ones.
  [[nodiscard]] std::size_t find_body(std::string_view name) const;
  [[nodiscard]] const Viewpoint& find_viewpoint(std::string_view name) const;

  /// The files that were read for its models and elevation layers.
  [[nodiscard]] std::vector<std::filesystem::path> files() const;

  /// Of every body's ground.
  [[nodiscard]] std::uint64_t ground_hash() const;
};

}  // namespace stillpoint::engine
