#include "stillpoint/tile_stream.h"

#include "api/world/site_snapshot.h"
#include "base/checks.h"
#include "base/errors.h"
#include "base/random.h"
#include "ground/scatter/scatter.h"
#include "world/site/terrain.h"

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

}  // namespace

/// The tiles form a square window that follows the point. A tile's slot is its column and row modulo the window's side,
/// so a tile that enters on one side takes the slot of the one that leaves on the other.
struct TileStream::State {
  /// Returns the first column or row of the window. It stays where it is for as long as it covers the radius.
  [[nodiscard]] int window_start(double position, int axis) const {
    const double at =
        engine::check_range("a coordinate of the point", position, -1e9 * options.size, 1e9 * options.size) /
        options.size;
    const double reach = radius / options.size;
    if (!first) return static_cast<int>(std::floor(at - across / 2.0 + 0.5));
    return std::max(std::min((*first)[axis], static_cast<int>(std::floor(at - reach))),
                    static_cast<int>(std::ceil(at + reach)) - across);
  }

  [[nodiscard]] bool has(const glm::ivec2& tile) const {
    return first && glm::all(glm::greaterThanEqual(tile, *first)) && glm::all(glm::lessThan(tile, *first + across));
  }

  std::shared_ptr<const SiteState> site;
  TileOptions options;
  double radius = options.radius.value_or(options.size);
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
  engine::check_range("the radius", state_->radius, 0.0, (max_tiles_across - 2) * options.size / 2);
  state_->steps = static_cast<int>(std::lround(steps));
  // The extra quarter of a tile keeps a point that wavers from loading the same tiles again and again.
  state_->across = static_cast<int>(std::ceil(2.0 * state_->radius / options.size + 1.25));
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
