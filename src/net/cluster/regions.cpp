#include "net/cluster/regions.h"

#include <charconv>

#include <fmt/format.h>

namespace stillpoint::engine::cluster {

Area Area::at(const World& world, Frame frame, const Position& position) {
  if (frame.body == Frame::no_body) return {};
  const Shape& shape = world.bodies[frame.body].ground.shape();
  return {frame.body, shape.cell(shape.locate(position).site, finest)};
}

std::uint64_t Area::bits() const {
  const auto wide = [](int part) { return static_cast<std::uint64_t>(part); };
  return wide(body + 1) << 51 | wide(cell.face) << 48 | wide(cell.i) << finest | wide(cell.j);
}

std::optional<Area> Area::from_bits(const World& world, std::uint64_t bits) {
  const auto part = [&](int from, int count) { return static_cast<int>(bits >> from & ((1U << count) - 1)); };
  const Area area{part(51, 13) - 1, {part(48, 3), finest, part(finest, finest), part(0, finest)}};
  if (area.body < 0) return Area();
  if (area.body >= std::ssize(world.bodies) || area.cell.face >= world.bodies[area.body].ground.shape().faces())
    return std::nullopt;
  return area;
}

Area Area::of(const World& world, const wire::Thing& message) {
  if (message.has_home() && message.mobility() != wire::Thing::FIXED) {
    if (const std::optional<Area> home = from_bits(world, message.home())) return *home;
  }
  protocol::Pose pose = protocol::decode(message.pose());
  check_frame(pose.frame, world.bodies.size());
  return at(world, pose.frame, pose.motion.position);
}

std::uint64_t Area::key() const {
  if (body < 0) return 0;
  std::uint64_t curve = 0;
  for (int bit = cell.level - 1; bit >= 0; --bit)
    curve = curve << 2 | static_cast<std::uint64_t>((cell.i >> bit & 1) << 1 | (cell.j >> bit & 1));
  return static_cast<std::uint64_t>(8 * (body + 1) + cell.face) << 2 * finest | curve << 2 * (finest - cell.level);
}

std::string Area::name() const {
  return body < 0 ? "world" : fmt::format("{}-{}-{}-{}-{}", body, cell.face, cell.level, cell.i, cell.j);
}

std::optional<Area> Area::named(std::string_view name) {
  Area area;
  std::string_view rest = name;
  for (int* const part : {&area.body, &area.cell.face, &area.cell.level, &area.cell.i, &area.cell.j}) {
    std::from_chars(rest.data(), rest.data() + rest.size(), *part);
    rest.remove_prefix(std::min(rest.find('-'), rest.size() - 1) + 1);
  }
  const bool good = area.cell.is_valid() && area.cell.level <= finest && area.name() == name;
  return good ? std::optional(area) : std::nullopt;
}

Regions::Regions(const World& world) : regions_{{Area(), {}}} {
  for (int body = 0; body < std::ssize(world.bodies); ++body) {
    for (int face = 0; face < world.bodies[body].ground.shape().faces(); ++face) regions_[{body, {face}}];
  }
}

Area Regions::region_containing(const Area& home) const {
  int level = 0;
  while (level < Area::finest && splits_.contains(home.ancestor(level))) ++level;
  return home.ancestor(level);
}

const Regions::Holder& Regions::holder(const Area& region) const {
  static const Holder none;
  const auto found = regions_.find(region);
  return found == regions_.end() ? none : found->second;
}

std::vector<Area> Regions::splits_for(const World& world, const Area& region, const std::vector<Area>& homes,
                                      std::size_t most) const {
  std::vector<Area> splits;
  std::vector<Area> pending{region};
  for (std::size_t next = 0; next < pending.size() && regions_.size() + 3 * (splits.size() + 1) <= max_count; ++next) {
    const Area area = pending[next];
    if (area.body < 0 || world.bodies[area.body].ground.shape().cell_width(area.cell.level + 1) < least_width ||
        std::cmp_less_equal(std::ranges::count_if(homes, [&](const Area& home) { return area.holds(home); }), most))
      continue;
    splits.push_back(area);
    for (int quadrant = 0; quadrant < 4; ++quadrant) pending.push_back({area.body, area.cell.child(quadrant)});
  }
  return splits;
}

void Regions::settle(const Area& area) {
  if (!splits_.contains(area) || regions_.erase(area) == 0) return;
  for (int quadrant = 0; quadrant < 4; ++quadrant) {
    const Area child{area.body, area.cell.child(quadrant)};
    regions_[child] = early_holders_[child];
    early_holders_.erase(child);
    settle(child);
  }
}

std::optional<Area> Regions::apply(std::string_view key, std::string_view value) {
  const std::optional<Area> area = Area::named(key.substr(key.rfind('/') + 1));
  if (area && key == split_key(*area) && area->body >= 0 && area->cell.level < Area::finest) {
    splits_.insert(*area);
    settle(*area);
    return area;
  }
  if (!area || key != holder_key(*area) || splits_.contains(*area)) return std::nullopt;
  const std::size_t space = value.find(' ');
  (regions_.contains(*area) ? regions_ : early_holders_)[*area] = {std::string(value.substr(0, space)),
                                                                   std::string(value.substr(space + 1))};
  return area;
}

}  // namespace stillpoint::engine::cluster
