#include "net/client/tile_streamer.h"

#include "base/errors.h"
#include "formats/elev/compression.h"

namespace stillpoint::engine::client {
namespace {

/// With the file fetches and the moves, this interval keeps within the server's rate limit.
constexpr std::chrono::milliseconds tile_fetch_interval{20};
constexpr std::chrono::milliseconds idle_interval{60};
/// A tile is kept until it is this many times as far away as the distance at which it is fetched.
constexpr double eviction_factor = 1.4;
/// The number of tiles requested by queries that are kept loaded. The oldest requests are forgotten first.
constexpr std::size_t max_queried_tiles = 1024;

}  // namespace

void TileStreamer::add(const wire::Welcome::Elevation& source, std::string_view summary) {
  hashes_[source.file()] = source.hash();
  try {
    sources_.try_emplace(source.hash(), Source{elevation::StreamedPyramid(summary, elevation::zstd_decompress)})
        .first->second.stream.requests()
        .request_all(true);
  } catch (const Error& error) {
    throw_error("the summary of the server's elevation data is damaged: {}", error.what());
  }
}

std::shared_ptr<const elevation::Pyramid> TileStreamer::open(const std::string& file) const {
  const auto found = hashes_.find(protocol::valid_text(file));
  if (found == hashes_.end()) throw Error("the server has not told of that elevation file");
  return std::make_shared<elevation::StreamedPyramid>(sources_.at(found->second).stream);
}

void TileStreamer::bind(const World& world) {
  for (int body = 0; body < std::ssize(world.bodies); ++body) {
    const Ground& ground = world.bodies[body].ground;
    for (const auto& [layer_index, pyramid] : ground.pyramids()) {
      const Layer& layer = ground.definition().layers[layer_index];
      Source& source = sources_.at(hashes_.at(protocol::valid_text(layer.file)));
      source.stream.requests().request_all(false);
      uses_.push_back(
          {body, layer_index, ground.shape(), layer.scale, layer.offset + ground.max_geoid_offset(), &source});
    }
  }
}

void TileStreamer::sync(World& world) {
  for (const LayerUse& use : uses_) {
    if (!use.source->changed) continue;
    Ground& ground = world.bodies[use.body].ground;
    Ground::Pyramids pyramids = ground.pyramids();
    pyramids[use.layer_index] = std::make_shared<elevation::StreamedPyramid>(use.source->stream);
    ground = ground.with(std::move(pyramids));
    ++world.edit_changes;
  }
  for (auto& [hash, source] : sources_) source.changed = false;
}

void TileStreamer::visit_nearby_tiles(const LayerUse& use, const protocol::Pose& pose, double range,
                                      const std::function<void(const Cell&, double, bool)>& visit) {
  if (pose.frame != Frame{use.body, true}) return;
  const elevation::StreamedPyramid& stream = use.source->stream;
  const Location eye = use.shape.locate(pose.motion.position);
  const elevation::Layout layout = stream.summary().layout(use.shape);
  std::vector<Cell> open{{0}, {1}, {2}, {3}, {4}, {5}};
  while (!open.empty()) {
    const auto tile = stream.find(open.back());
    open.pop_back();
    if (!tile) continue;
    const elevation::Tile::Head& head = tile->head;
    const double highest = head.extremes.high * stream.summary().unit * use.scale + use.offset;
    for (int quadrant = 0; quadrant < 4; ++quadrant) {
      if (head.children[quadrant] == 0) continue;
      const Cell child = head.cell.child(quadrant);
      const double horizontal = glm::distance(layout.middle(child).at, eye.site.at);
      const double widths =
          std::hypot(horizontal, std::max(eye.height - highest, 0.0)) / layout.cell_width(child.level);
      if (widths > range) continue;
      const bool loaded = !stream.next_toward(child);
      visit(child, widths, loaded);
      if (loaded) open.push_back(child);
    }
  }
}

void TileStreamer::plan(Source& source, std::span<const Focus> foci) {
  elevation::StreamedPyramid& stream = source.stream;
  for (const Cell& cell : stream.requests().take()) {
    if (std::ranges::find(source.queried, cell) == source.queried.end()) source.queried.push_back(cell);
  }
  while (!uses_.empty() && source.queried.size() > max_queried_tiles) source.queried.pop_front();

  std::map<Cell, double> missing;
  std::set<Cell> kept;
  // A tile is verified against its parent, so it needs all its ancestors.
  const auto require = [&](Cell cell) {
    if (const std::optional<Cell> next = stream.next_toward(cell)) missing[*next] = 0.0;
    while (cell.level > 0 && kept.insert(cell).second) cell = cell.parent();
  };
  for (int face = 0; face < 6; ++face) require({face});
  std::ranges::for_each(source.queried, require);
  for (const LayerUse& use : uses_) {
    for (const Focus& focus : use.source == &source ? foci : foci.first(0)) {
      const auto visit = [&](const Cell& cell, double widths, bool loaded) {
        if (loaded) kept.insert(cell);
        if (!loaded && widths <= focus.widths) missing.try_emplace(cell, widths);
      };
      visit_nearby_tiles(use, focus.pose, focus.widths * eviction_factor, visit);
    }
  }
  source.changed |= stream.keep_only([&](const Cell& cell) { return kept.contains(cell); });
  source.missing.clear();
  for (const auto& [cell, widths] : missing) source.missing.emplace_back(widths, cell);
  std::ranges::sort(source.missing);
}

bool TileStreamer::plan(std::span<const Focus> foci) {
  bool complete = true;
  for (auto& [hash, source] : sources_) {
    plan(source, foci);
    complete &= source.missing.empty();
  }
  return complete;
}

bool TileStreamer::has_ground_at(const protocol::Pose& pose) const {
  bool complete = true;
  for (const LayerUse& use : uses_)
    visit_nearby_tiles(use, pose, contact_widths,
                       [&](const Cell& /*cell*/, double /*widths*/, bool loaded) { complete &= loaded; });
  return complete;
}

std::optional<wire::FetchTiles> TileStreamer::next_request(std::span<const Focus> foci, Clock::time_point now) {
  if (sources_.empty() || !requested_.empty() || now < due_) return std::nullopt;
  const bool complete = plan(foci);
  due_ = now + (complete ? idle_interval : tile_fetch_interval);
  if (complete) return std::nullopt;
  const auto& [hash, source] = *std::ranges::min_element(sources_, {}, [](const auto& entry) {
    return entry.second.missing.empty() ? HUGE_VAL : entry.second.missing.front().first;
  });
  wire::FetchTiles fetch;
  fetch.set_hash(requested_hash_ = hash);
  for (const auto& [widths, cell] : source.missing) {
    if (std::ssize(requested_) == protocol::max_tiles) break;
    requested_.push_back(cell);
    for (const int number : {cell.face, cell.level, cell.i, cell.j}) fetch.add_cells(number);
  }
  return fetch;
}

void TileStreamer::receive(const wire::Tiles& tiles) {
  const std::vector<Cell> requested = std::exchange(requested_, {});
  if (tiles.contents().empty() || tiles.contents_size() > std::ssize(requested))
    throw Error("tiles have come that were not asked for");
  Source& source = sources_.at(requested_hash_);
  for (int index = 0; index < tiles.contents_size(); ++index) {
    try {
      source.stream.add(requested[index], tiles.contents(index));
    } catch (const Error& error) {
      throw_error("an elevation tile is damaged: {}", error.what());
    }
    source.changed = true;
    ++received_;
  }
}

}  // namespace stillpoint::engine::client
