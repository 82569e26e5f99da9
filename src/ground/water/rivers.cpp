#include "ground/water/rivers.h"

#include <algorithm>
#include <map>

#include "base/errors.h"
#include "base/interrupts.h"
#include "ground/drainage/valleys.h"
#include "ground/water/water.h"

namespace stillpoint::engine {
namespace {

using drainage::Address;
using drainage::Network;
using drainage::Node;
using drainage::Reach;

constexpr std::size_t max_reaches = 250000;

/// Lists the reaches of a network in a region, by refining only the nodes that can lead to one.
class ReachSearch {
 public:
  ReachSearch(const Ground& ground, const Region& region, double min_catchment)
      : ground_(ground),
        shape_(ground.shape()),
        region_(region),
        network_(*ground.program().drainage),
        lattice_(network_.lattice()),
        valleys_(ground.program().drainage, ground.simd()),
        min_area_(min_catchment / (network_.unit() * network_.unit())),
        sea_level_(ground.definition().sea_level.value_or(-HUGE_VAL)),
        middle_(region.site(0.5, 0.5)) {
    for (int k = 0; k < 81; ++k)
      radius_ = std::max(radius_, glm::distance(region.site(k % 9 / 8.0, (k - k % 9) / 72.0).at, middle_.at));
  }

  std::vector<RiverLine> run() {
    std::vector<Address> nodes = first_nodes();
    for (int level = 0;; ++level) {
      check_interrupt();
      for (Address& address : nodes) address = lattice_.owner(level, address).address;
      std::ranges::sort(nodes);
      nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
      std::erase_if(nodes, [&](const Address& address) { return !may_lead_to_river(level, address); });
      const auto rivers = std::ranges::count_if(
          nodes, [&](const Address& address) { return is_river(valleys_.nodes().at(level, address)); });
      if (static_cast<std::size_t>(rivers) > 2 * max_reaches) refuse();
      if (level == network_.river_level()) return join(nodes);
      // A new node drains to a neighbor that has at least its flow.
      for (const Address& address : std::exchange(nodes, {})) {
        nodes.push_back({address.face, address.at.finer()});
        for (int direction = 0; direction < 6; ++direction)
          nodes.push_back({address.face, address.at.finer() + drainage::step(direction)});
      }
    }
  }

 private:
  [[noreturn]] void refuse() const {
    throw_error(
        "this region has more than about {:.0f} km of rivers: choose a smaller one, or leave out small rivers with "
        "--min-catchment (`min_catchment` in the library)",
        1e-3 * max_reaches * std::round(drainage::reach_spacing / 10.0) * 10.0 * network_.unit());
  }

  [[nodiscard]] bool is_large(const Node& node) const { return node.flow.is_wet() && node.flow.area >= min_area_; }
  [[nodiscard]] bool is_river(const Node& node) const {
    return is_large(node) && drainage::has_reach(node, network_.sea());
  }

  /// Returns the nodes of the coarsest level that are near the region, and maybe more.
  [[nodiscard]] std::vector<Address> first_nodes() const {
    const double steps = 1.6 * radius_ / lattice_.spacing() + 6.0;
    if (shape_.flat() || steps * lattice_.spacing() > 0.3 * shape_.radius()) return lattice_.addresses();
    const drainage::Lattice::Point point = lattice_.locate(middle_);
    const glm::ivec2 low = point.at - steps;
    const glm::ivec2 high = point.at + steps;
    std::vector<Address> nodes;
    for (int b = low.y; b <= high.y; ++b) {
      for (int a = low.x; a <= high.x; ++a) nodes.push_back({point.face, {a, b}});
    }
    return nodes;
  }

  bool may_lead_to_river(int level, const Address& address) {
    const double spacing = network_.level(level).spacing * network_.unit();
    const Site site = lattice_.site(level, address.face, {address.at.a, address.at.b}, 3);
    // No descendant of a node is more than three of its steps from it. The site itself is approximate.
    const double margin = 3.0 * spacing + 1e-3 * shape_.radius() * (shape_.flat() || level > 0 ? 0.0 : 1.0);
    if (glm::distance((level == 0 ? site : lattice_.site(level, address.face, {address.at.a, address.at.b})).at,
                      middle_.at) > 1.05 * radius_ + margin)
      return false;
    const Node& node = valleys_.nodes().at(level, address);
    return is_large(node) && node.height + network_.rise_after(level, node.relief) >= network_.sea();
  }

  /// Returns a reach's points down to the sea.
  std::vector<Location> points_of(const Address& from) {
    const Reach& reach = valleys_.reach(from);
    // The line between two points must stay in the channel.
    const int stride = reach.least_half_width() < 3.0F ? 1 : reach.least_half_width() < 12.0F ? 2 : 4;
    std::vector<Location> points;
    for (int k = 0; k <= Reach::pieces; k += stride) {
      const glm::dvec2 at =
          glm::dvec2(from.at.a, from.at.b) + drainage::oblique(reach.point(k) / drainage::reach_spacing);
      points.push_back({lattice_.site(network_.river_level(), from.face, at)});
      if (reach.level(k) <= network_.sea() && !is_in_dry_basin(ground_, points.back().site)) break;
    }
    // Another river may lower this one where they meet, and so may a pond, so the levels are the ground's own.
    for (Location& point : points) {
      drainage::ValleySample sample;
      valleys_.sample(point.site, 0.0, false, false, sample);
      point.height = water_over(ground_, point.site, sample.height, sample.water).level;
    }
    return points;
  }

  /// Joins each run of reaches with the same flow into one line.
  std::vector<RiverLine> join(const std::vector<Address>& nodes) {
    struct Link {
      Address next;
      drainage::Flow flow;
      std::vector<Location> points;
      int inflows = 0;
      bool continues = false;  ///< Whether it goes on with the line of its one inflow.
    };
    const int level = network_.river_level();
    std::map<Address, Link> links;
    for (const Address& address : nodes) {
      const Node node = valleys_.nodes().at(level, address);
      if (!is_river(node)) continue;
      std::vector<Location> points = points_of(address);
      if (points.size() < 2 ||
          std::ranges::none_of(points, [&](const Location& point) { return region_.contains(point.site); }))
        continue;
      links[address] = {lattice_.owner(level, {address.face, address.at + drainage::step(node.out)}).address, node.flow,
                        std::move(points)};
      if (links.size() > max_reaches) refuse();
    }
    for (const auto& [address, link] : links) {
      const auto next = links.find(link.next);
      if (next == links.end()) continue;
      next->second.continues = ++next->second.inflows == 1 && next->second.flow.area == link.flow.area;
      // The two ends are computed from different nodes, and are made the same to the last bit.
      if (link.points.back().height > sea_level_) links.at(address).points.back() = next->second.points.front();
    }
    const double unit = network_.unit();
    std::vector<RiverLine> lines;
    for (const auto& [address, first] : links) {
      if (first.continues) continue;
      lines.push_back(
          {first.points, first.flow.width() * unit, first.flow.area * unit * unit, first.flow.discharge * unit * unit});
      for (auto link = links.find(first.next); link != links.end() && link->second.continues;
           link = links.find(link->second.next))
        lines.back().points.insert(lines.back().points.end(), link->second.points.begin() + 1,
                                   link->second.points.end());
      // Rounding must not make level water seem to rise.
      std::vector<Location>& points = lines.back().points;
      for (std::size_t k = points.size() - 1; k > 0; --k)
        points[k - 1].height = std::max(points[k - 1].height, points[k].height);
    }
    return lines;
  }

  const Ground& ground_;
  const Shape& shape_;
  const Region& region_;
  const Network& network_;
  const drainage::Lattice& lattice_;
  drainage::Valleys valleys_;
  double min_area_;
  double sea_level_;
  Site middle_;
  double radius_ = 0.0;  ///< About the greatest distance from the middle to a site of the region.
};

}  // namespace

std::vector<RiverLine> rivers_in(const Ground& ground, const Region& region, double min_catchment) {
  return ground.program().drainage ? ReachSearch(ground, region, min_catchment).run() : std::vector<RiverLine>();
}

}  // namespace stillpoint::engine
