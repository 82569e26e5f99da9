// The functions of `Site` for catalogs, maps and other simulators, and the stream of its tiles.

#include "api/world/site_state.h"
#include "base/checks.h"
#include "base/errors.h"
#include "base/random.h"
#include "ground/scatter/scatter.h"
#include "stillpoint/tile_stream.h"
#include "world/site/catalogs.h"
#include "world/site/simulator_files.h"
#include "world/site/site_map.h"

namespace stillpoint {
namespace {

constexpr int max_tiles_across = 64;

std::uint64_t digest_of(const Terrain& terrain) {
  engine::Hasher hasher;
  for (const double height : terrain.heights) hasher.add_number(height);
  for (const std::uint8_t level : terrain.colors) hasher.add_bits(level);
  for (const Hull& hull : terrain.hulls) hasher.add_bits(hull.id).add_number(hull.position.z);
  return hasher.value();
}

/// A site's world at one moment. It needs no lock, so a long export does not hold up the physics.
class SiteSnapshot {
 public:
  explicit SiteSnapshot(const SiteState& site) : site_(site) {
    const auto lock = site.world->read();
    bodies_ = site.world->snapshot();
    time_ = site.world->world.time;
  }

  [[nodiscard]] engine::Ephemeris ephemeris() const { return {bodies_->bodies, time_}; }
  [[nodiscard]] engine::SiteGround ground() const {
    return {bodies_->bodies[site_.body].ground, static_cast<std::size_t>(site_.body), site_.frame,
            site_.world->workers};
  }
  /// Does the same, but throws `Pending` if a client lacks edits within a distance of a place.
  [[nodiscard]] engine::SiteGround ground_around(const EastNorth& center, double radius) const {
    const GroundState& state = *GroundState::of(bodies_->grounds[site_.body]);
    if (state.edit_check && radius >= 0.0) {
      const auto [middle, reach] =
          ground().disc_around(center, std::min(radius, 3.0 * state.body.ground.shape().radius()));
      state.require_edits({&middle, 1}, reach);
    }
    return ground();
  }

 private:
  const SiteState& site_;
  std::shared_ptr<const WorldState::Snapshot> bodies_;
  engine::WorldTime time_{};
};

}  // namespace

std::vector<Crater> Site::craters(double radius, double min_diameter, const EastNorth& center) const {
  return list_craters(SiteSnapshot(*state_).ground_around(center, radius), center, radius, min_diameter);
}

std::vector<Boulder> Site::boulders(double radius, double min_diameter, const EastNorth& center) const {
  return list_boulders(SiteSnapshot(*state_).ground_around(center, radius), center, radius, min_diameter);
}

SiteMap Site::map(const MapOptions& options) const {
  const double radius =
      std::hypot(options.extent.east, options.extent.north) / 2 + options.baseline + 2.0 * options.resolution;
  return make_map(SiteSnapshot(*state_).ground_around(options.center, radius), options);
}

void Site::export_to(const std::string& path, const ExportOptions& options) const {
  const std::filesystem::path file = engine::path_from_utf8(path);
  const std::optional<engine::Simulator> simulator = engine::simulator_of(file);
  if (!simulator)
    engine::throw_error("cannot tell the format of '{}': end its name in .xml for MuJoCo, or in .sdf for Gazebo", path);
  const SiteSnapshot now(*state_);
  export_for_simulator(now.ground_around(options.center, std::max(options.extent.east, options.extent.north)),
                       now.ephemeris(), *simulator, file, options);
}

/// The tiles form a square window that follows the point. A tile's slot is its column and row modulo the window's side,
/// so a tile that enters on one side takes the slot of the one that leaves on the other.
struct TileStream::State {
  /// Returns the first column or row of the window. It stays where it is for as long as it covers the radius.
  [[nodiscard]] int window_start(double position, int axis) const {
    const double at =
        engine::check_range("a coordinate of the point", position, -1e9 * options.size, 1e9 * options.size) /
        options.size;
    const double reach = options.radius / options.size;
    if (!first) return static_cast<int>(std::floor(at - across / 2.0 + 0.5));
    return std::max(std::min((*first)[axis], static_cast<int>(std::floor(at - reach))),
                    static_cast<int>(std::ceil(at + reach)) - across);
  }

  [[nodiscard]] bool has(const glm::ivec2& tile) const {
    return first && glm::all(glm::greaterThanEqual(tile, *first)) && glm::all(glm::lessThan(tile, *first + across));
  }

  std::shared_ptr<const SiteState> site;
  TileOptions options;
  int steps = 0;
  int across = 0;
  std::optional<glm::ivec2> first;       ///< The southwest tile of the window, once there is one.
  std::vector<std::uint64_t> digests;    ///< The `digest_of` the tile in each slot.
  std::optional<engine::Ground> ground;  ///< The ground that the host's tiles show.
};

TileStream::TileStream(const Site& site, const TileOptions& options) : state_(new State{SiteState::of(site), options}) {
  engine::check_terrain_options(options.terrain);
  const double resolution = options.terrain.resolution;
  const double steps = engine::check_range("the size", options.size, resolution, 4096 * resolution) / resolution;
  if (std::abs(steps - std::round(steps)) > 1e-6) {
    engine::throw_error(
        "the size is {} m, which is {:.4g} steps of the resolution: make it a whole number of them, such as {:.10g} m",
        options.size, steps, std::round(steps) * resolution);
  }
  engine::check_range("the radius", options.radius, 0.0, (max_tiles_across - 2) * options.size / 2);
  state_->steps = static_cast<int>(std::lround(steps));
  // The extra quarter of a tile keeps a point that wavers from loading the same tiles again and again.
  state_->across = static_cast<int>(std::ceil(2.0 * options.radius / options.size + 1.25));
}

TileStream::~TileStream() = default;

int TileStream::slots() const { return state_->across * state_->across; }

int TileStream::samples() const { return state_->steps + 1; }

std::vector<Tile> TileStream::update(const EastNorth& point) {
  State& state = *state_;
  const glm::ivec2 first(state.window_start(point.east, 0), state.window_start(point.north, 1));
  const SiteSnapshot now(*state.site);
  const engine::Ground& ground = now.ground().ground;
  const bool edited = state.ground && !ground.is(*state.ground);
  if (first == state.first && !edited) return {};

  const std::optional changes =
      edited ? std::optional(ground.differences(state.ground.value_or(ground))) : std::nullopt;
  const double size = state.options.size;
  std::vector<Tile> tiles;
  std::vector<std::uint64_t> digests = state.digests;
  digests.resize(slots());
  for (int k = 0; k < slots(); ++k) {
    const glm::ivec2 tile = first + glm::ivec2(k % state.across, k / state.across);
    const SiteGrid grid{{tile.x * size, tile.y * size}, size / state.steps, samples(), samples()};
    const auto is_changed = [&] {
      const auto [middle, reach] =
          now.ground().disc_around(engine::grid_center(grid), 0.71 * size + 2.0 * largest_scatter(ground.definition()));
      return changes->meets({ground.shape().point({middle, 0.0}), reach});
    };
    if (state.has(tile) && !(changes && is_changed())) continue;
    const glm::ivec2 slot = (tile % state.across + state.across) % state.across;
    Tile made{slot.y * state.across + slot.x, tile.x, tile.y,
              make_terrain(now.ground_around(engine::grid_center(grid), size), now.ephemeris(), grid,
                           state.options.terrain, engine::HullOwner::tile)};
    // An edit nearby may have left the tile as it was.
    const std::uint64_t digest = digest_of(made.terrain);
    if (std::exchange(digests[made.slot], digest) != digest || !state.has(tile)) tiles.push_back(std::move(made));
  }
  state.digests = std::move(digests);
  state.first = first;
  state.ground = ground;
  return tiles;
}

}  // namespace stillpoint
