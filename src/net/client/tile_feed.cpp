#include "net/client/tile_feed.h"

#include <fmt/format.h>

#include "formats/elev/compression.h"
#include "stillpoint/error.h"

namespace stillpoint::engine::client {
namespace {

/// With the fetches of files and the moves, within the server's limit on messages.
constexpr std::chrono::milliseconds tile_pause{20};
constexpr std::chrono::milliseconds idle_pause{60};
/// A tile is kept until it is this many times as far as it was wanted from.
constexpr double lingering = 1.4;
constexpr std::size_t kept_wishes = 1024;

}  // namespace

void TileFeed::add(const wire::Welcome::Elevation& source, std::string_view summary) {
  hashes_[source.file()] = source.hash();
  try {
    sources_.try_emplace(source.hash(), Source{elevation::Stream(summary, elevation::zstd_decompress)})
        .first->second.stream.requests()
        .hear_all(true);
  } catch (const Error& error) {
    throw Error(fmt::format("the summary of the server's elevation data is damaged: {}", error.what()));
  }
}

std::shared_ptr<const elevation::Pyramid> TileFeed::open(const std::string& file) const {
  const auto found = hashes_.find(protocol::valid_text(file));
  if (found == hashes_.end()) throw Error("the server has not told of that elevation file");
  return std::make_shared<elevation::Stream>(sources_.at(found->second).stream);
}

void TileFeed::bind(const World& world) {
  for (int body = 0; body < std::ssize(world.bodies); ++body) {
    const Ground& ground = world.bodies[body].ground;
    for (const auto& [stage, pyramid] : ground.pyramids()) {
      const Layer& layer = ground.definition().layers[stage];
      Source& source = sources_.at(hashes_.at(protocol::valid_text(layer.file)));
      source.stream.requests().hear_all(false);
      uses_.push_back({body, stage, ground.shape(), layer.scale, layer.offset + ground.geoid_reach(), &source});
    }
  }
}

void TileFeed::follow(World& world) {
  for (const Use& use : uses_) {
    if (!use.source->changed) continue;
    Ground& ground = world.bodies[use.body].ground;
    Ground::Pyramids pyramids = ground.pyramids();
    pyramids[use.stage] = std::make_shared<elevation::Stream>(use.source->stream);
    ground = ground.with(std::move(pyramids));
    ++world.edit_changes;
  }
  for (auto& [hash, source] : sources_) source.changed = false;
}

void TileFeed::walk(const Use& use, const protocol::Pose& pose, double range,
                    const std::function<void(const Cell&, double, bool)>& visit) {
  if (pose.frame != Frame{use.body, true}) return;
  const elevation::Stream& stream = use.source->stream;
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
      const double level = glm::distance(layout.middle(child).at, eye.site.at);
      const double widths = std::hypot(level, std::max(eye.height - highest, 0.0)) / layout.cell_width(child.level);
      if (widths > range) continue;
      const bool held = !stream.next_toward(child);
      visit(child, widths, held);
      if (held) open.push_back(child);
    }
  }
}

void TileFeed::survey(Source& source, std::span<const Focus> foci) {
  elevation::Stream& stream = source.stream;
  for (const Cell& cell : stream.requests().take()) {
    if (std::ranges::find(source.wished, cell) == source.wished.end()) source.wished.push_back(cell);
  }
  while (!uses_.empty() && source.wished.size() > kept_wishes) source.wished.pop_front();

  std::map<Cell, double> lacking;
  std::set<Cell> kept;
  const auto reach_for = [&](Cell cell) {
    if (const std::optional<Cell> next = stream.next_toward(cell)) lacking[*next] = 0.0;
    while (cell.level > 0 && kept.insert(cell).second) cell = cell.parent();
  };
  for (int face = 0; face < 6; ++face) reach_for({face});
  std::ranges::for_each(source.wished, reach_for);
  for (const Use& use : uses_) {
    for (const Focus& focus : use.source == &source ? foci : foci.first(0)) {
      walk(use, focus.pose, focus.widths * lingering, [&](const Cell& cell, double widths, bool held) {
        if (held) kept.insert(cell);
        if (!held && widths <= focus.widths) lacking.try_emplace(cell, widths);
      });
    }
  }
  source.changed |= stream.keep_only([&](const Cell& cell) { return kept.contains(cell); });
  source.lacking.clear();
  for (const auto& [cell, widths] : lacking) source.lacking.emplace_back(widths, cell);
  std::ranges::sort(source.lacking);
}

bool TileFeed::survey(std::span<const Focus> foci) {
  bool whole = true;
  for (auto& [hash, source] : sources_) {
    survey(source, foci);
    whole &= source.lacking.empty();
  }
  return whole;
}

bool TileFeed::has_ground_at(const protocol::Pose& pose) const {
  bool whole = true;
  for (const Use& use : uses_)
    walk(use, pose, underfoot, [&](const Cell& /*cell*/, double /*widths*/, bool held) { whole &= held; });
  return whole;
}

std::optional<wire::FetchTiles> TileFeed::next(std::span<const Focus> foci, Clock::time_point now) {
  if (sources_.empty() || !asked_.empty() || now < due_) return std::nullopt;
  const bool whole = survey(foci);
  due_ = now + (whole ? idle_pause : tile_pause);
  if (whole) return std::nullopt;
  const auto& [hash, source] = *std::ranges::min_element(sources_, {}, [](const auto& entry) {
    return entry.second.lacking.empty() ? HUGE_VAL : entry.second.lacking.front().first;
  });
  wire::FetchTiles fetch;
  fetch.set_hash(asked_of_ = hash);
  for (const auto& [widths, cell] : source.lacking) {
    if (std::ssize(asked_) == protocol::max_tiles) break;
    asked_.push_back(cell);
    for (const int number : {cell.face, cell.level, cell.i, cell.j}) fetch.add_cells(number);
  }
  return fetch;
}

void TileFeed::take(const wire::Tiles& tiles) {
  const std::vector<Cell> asked = std::exchange(asked_, {});
  if (tiles.contents().empty() || tiles.contents_size() > std::ssize(asked))
    throw Error("tiles have come that were not asked for");
  Source& source = sources_.at(asked_of_);
  for (int index = 0; index < tiles.contents_size(); ++index) {
    try {
      source.stream.add(asked[index], tiles.contents(index));
    } catch (const Error& error) {
      throw Error(fmt::format("an elevation tile is damaged: {}", error.what()));
    }
    source.changed = true;
    ++received_;
  }
}

}  // namespace stillpoint::engine::client
