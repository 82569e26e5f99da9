#include "ground/drainage/network.h"

#include <algorithm>
#include <bit>
#include <queue>
#include <utility>

#include "base/space/exponentials.h"
#include "ground/drainage/local_network.h"
#include "ground/drainage/refinement.h"

namespace stillpoint::engine::drainage {
namespace {

/// By default, the coarsest level has at most this many nodes, which take a fifth of a second to compute.
constexpr double default_nodes = 400000.0;
/// A small body has about this many, and finer levels do the rest.
constexpr double few_nodes = 4000.0;
/// No river falls less than this for each meter.
constexpr float least_gradient = 2e-5F;
constexpr float deepest_lake = 120.0F;

Level describe_level(double spacing, bool below_rivers, double lakes) {
  const double area = half_root_3 * spacing * spacing;
  Level level{.spacing = static_cast<float>(spacing),
              .cell_area = static_cast<float>(area),
              .flint = static_cast<float>(power(area, -0.45)),
              .variety = static_cast<float>(0.2 + 0.7 * spacing / (spacing + 6000.0)),
              .smoothing = static_cast<float>(finest_spacing / (finest_spacing + spacing))};
  // Below the level of rivers, a channel must keep to its reach.
  if (below_rivers) return level;
  level.lake_chance = static_cast<float>(0.02 * lakes);
  level.hardness = spacing > 1200.0 ? 0.9F : 0.0F;
  level.wander = spacing > 5000.0 ? 0.36F : 0.19F;
  level.meander = spacing < 5000.0 ? 0.2F : 0.0F;
  return level;
}

}  // namespace

Scale::Scale(const Shape& shape, double wanted) : unit(std::min(1.0, shape.radius() / 10000.0)) {
  const auto nodes = [&] { return Lattice::count_nodes(shape, spacing(0) * unit); };
  const auto too_fine = [&] {
    if (wanted > 0.0) return nodes() > max_nodes || (spacing(0) * unit * 1.3 < wanted && nodes() > 300.0);
    return nodes() > default_nodes || (spacing(0) < 20000.0 && nodes() > few_nodes);
  };
  levels = levels_below_rivers;
  while (too_fine()) ++levels;
}

double Scale::spacing(int level) const {
  double result = finest_spacing;
  for (; level < levels; ++level) result *= std::numbers::sqrt3;
  return result;
}

/// Routes the water of level 0 to the sea, and sets the heights that follow from that.
class Network::Builder {
 public:
  Builder(Network& network, const Options& options)
      : network_(network),
        lattice_(network.lattice_),
        nodes_(network.nodes_),
        level_(network.levels_[0]),
        options_(options),
        addresses_(lattice_.addresses()) {}

  void sample(const std::function<void(std::span<const Site>, std::span<Steering>)>& steer) {
    nodes_.resize(addresses_.size());
    const std::uint32_t seed = scrambled(static_cast<std::uint32_t>(options_.seed >> 32)) + options_.seed;
    constexpr std::size_t batch = 4096;
    std::vector<Site> sites;
    std::vector<Steering> found(batch);
    for (std::size_t start = 0; start < addresses_.size(); start += batch) {
      sites.clear();
      for (std::size_t k = start; k < std::min(start + batch, addresses_.size()); ++k)
        sites.push_back(lattice_.site(0, addresses_[k].face, {addresses_[k].at.a, addresses_[k].at.b}, 3));
      steer(sites, std::span(found).first(sites.size()));
      for (std::size_t k = 0; k < sites.size(); ++k) {
        Node& node = nodes_[start + k];
        const Address& address = addresses_[start + k];
        node.height = node.upland = node.base = static_cast<float>(found[k].height / network_.unit_);
        node.relief = static_cast<float>(std::clamp(found[k].relief, 0.0, 1.0));
        node.rain = static_cast<float>(std::clamp(found[k].rain, 0.0, 10.0));
        node.flow = node.side_flow = runoff(level_, node.rain);
        node.seed = scrambled(scrambled(static_cast<std::uint32_t>(start + k)) + seed);
        node.is_corner = lattice_.corner_within(0, 0, address).has_value();
        if (!node.is_corner && lattice_.owner(0, address).address == address)
          members_.push_back(static_cast<int>(start + k));
      }
    }
  }

  /// Joins every node to an outlet by its cheapest path (Dijkstra's algorithm). Random costs make the paths branch as
  /// rivers do, and high or steep land costs more, so that rivers go around it where they can.
  void route() {
    // The cost's bits come before the node's number, so that no two keys are equal and every heap gives one order.
    std::priority_queue<std::uint64_t, std::vector<std::uint64_t>, std::greater<>> queue;
    std::vector<float> costs(nodes_.size(), HUGE_VALF);
    const auto push = [&](int index, float cost) {
      costs[index] = cost;
      queue.push(std::uint64_t{std::bit_cast<std::uint32_t>(cost)} << 32 | static_cast<std::uint32_t>(index));
    };
    const auto offer_neighbors = [&](int index) {
      for_neighbors(index, [&](int other, int /*direction*/, int back) {
        if (costs[other] == 0.0F) return;
        const float cost = costs[index] + step_cost(nodes_[index], nodes_[other]);
        if (cost >= costs[other]) return;
        push(other, cost);
        nodes_[other].out = static_cast<std::uint8_t>(back);
      });
    };
    outlets_ = find_outlets();
    for (const int outlet : outlets_) costs[outlet] = 0.0F;
    std::ranges::for_each(outlets_, offer_neighbors);
    while (!queue.empty()) {
      const std::uint64_t key = queue.top();
      queue.pop();
      const auto index = static_cast<int>(key & 0xFFFFFFFFU);
      if (std::bit_cast<float>(static_cast<std::uint32_t>(key >> 32)) != costs[index]) continue;
      upstream_order_.push_back(index);
      offer_neighbors(index);
    }
  }

  /// Sums the flow downstream, and chooses the course of each channel on the next level.
  void accumulate() {
    std::vector<Flow> main_inflows(nodes_.size());
    for (auto index = upstream_order_.rbegin(); index != upstream_order_.rend(); ++index) {
      Node& node = nodes_[*index];
      const auto [below, back] = neighbor(*index, node.out);
      Node& receiver = nodes_[below];
      receiver.flow = receiver.flow + node.flow;
      Flow joining = node.flow;
      if (node.flow.area > main_inflows[below].area) {
        std::swap(joining, main_inflows[below]);
        receiver.in = static_cast<std::uint8_t>(back);
      }
      receiver.side_flow = (receiver.side_flow + joining).at_most(receiver.flow);
    }
    for (const int index : upstream_order_) {
      Node& node = nodes_[index];
      node.avoid_hairpin();
      node.out_side = node.seed >> 31;
      const auto [below, back] = neighbor(index, node.out);
      if (std::cmp_equal(nodes_[below].in, back)) nodes_[below].in_side = 1 - node.out_side;
    }
  }

  /// Goes upstream, and gives each node the height of the earlier layers, as far as a river can rise that fast.
  void raise() {
    for (const int index : upstream_order_) {
      Node& node = nodes_[index];
      const Node& receiver = nodes_[neighbor(index, node.out).first];
      const float floor = std::max(receiver.height, network_.sea_);
      const float factor = flint_factor(node.flow.area);
      const float least = std::max(least_gradient, 0.6F * factor) * level_.spacing;
      node.height = std::clamp(node.upland, floor + least, floor + least + gorge_steepness * factor * level_.spacing);
    }
  }

  void add_lakes() {
    for (const int outlet : outlets_) {
      const Node& node = nodes_[outlet];
      if (!lattice_.flat() && node.height >= network_.sea_ && node.flow.is_wet()) flood(outlet, 30, true);
    }
    for (const int index : upstream_order_) {
      const Node& node = nodes_[index];
      const std::uint32_t bits = scrambled(node.seed + 1);
      if (node.is_lake() || node.rain < 0.1F || static_cast<double>(bits >> 8) * 0x1p-24 >= 0.012 * options_.lakes)
        continue;
      // As on Earth, the number of lakes above an area falls in proportion to that area.
      flood(index, static_cast<int>(1.0F / (random_share(bits, 0) + 0.01F)), false);
    }
  }

  void finish() {
    for (const int index : upstream_order_) {
      Node& node = nodes_[index];
      const Node& receiver = nodes_[neighbor(index, node.out).first];
      node.base =
          std::max(receiver.flow.is_wet() || receiver.is_lake() ? receiver.height : receiver.base, network_.sea_);
      if (node.flow.is_wet()) node.base = node.height;
      node.flood_plain = flood_plain_of(std::sqrt(node.flow.area), node.relief) + node.flow.width();
    }
    // A node's descendants lie between the lowest of the nodes around it, and the highest plus all later hillsides.
    for (const int index : members_) {
      const Node& node = nodes_[index];
      float relief = node.relief;
      for_neighbors(index, [&](int other, int, int) { relief = std::max(relief, nodes_[other].relief); });
      network_.heights_.include({node.height - deepest_cut(node.lake_depth),
                                 std::max(node.height, node.upland) + network_.rise_after(0, relief)});
    }
  }

 private:
  /// Returns the number of a node's neighbor, which is negative if there is none, and the direction back from it.
  [[nodiscard]] std::pair<int, int> neighbor(int index, int direction) const {
    const Address& from = addresses_[index];
    const Address to{from.face, from.at + step(direction)};
    const Lattice::Owner owner = lattice_.is_inside(0, to.at) ? Lattice::Owner{to} : lattice_.owner(0, to);
    return {lattice_.index(owner.address), (direction + 3 + owner.turns) % 6};
  }

  template <class Visit>
  void for_neighbors(int index, const Visit& visit) const {
    for (int direction = 0; direction < 6; ++direction) {
      const auto [other, back] = neighbor(index, direction);
      if (other >= 0 && !nodes_[other].is_corner) visit(other, direction, back);
    }
  }

  /// Returns the nodes that drain nowhere. Those are the nodes in the sea. Without any, they are the edge of a plane,
  /// or the deepest hollows of a globe.
  [[nodiscard]] std::vector<int> find_outlets() const {
    std::vector<int> outlets;
    std::ranges::copy_if(members_, std::back_inserter(outlets),
                         [&](int index) { return nodes_[index].height < network_.sea_; });
    if (!outlets.empty()) return outlets;
    const auto lower = [&](int p, int q) {
      return std::tuple(nodes_[p].height, nodes_[p].seed, p) < std::tuple(nodes_[q].height, nodes_[q].seed, q);
    };
    for (const int index : members_) {
      bool is_outlet = !lattice_.flat();
      for (int direction = 0; direction < 6; ++direction) {
        const int other = neighbor(index, direction).first;
        is_outlet =
            lattice_.flat() ? is_outlet || other < 0 : is_outlet && (nodes_[other].is_corner || lower(index, other));
      }
      if (is_outlet) outlets.push_back(index);
    }
    if (lattice_.flat()) return outlets;
    std::ranges::sort(outlets, lower);
    outlets.resize(std::min(outlets.size(), 1 + members_.size() / 1000));
    return outlets;
  }

  /// Returns the cost of draining `node` to `receiver`.
  [[nodiscard]] float step_cost(const Node& receiver, const Node& node) const {
    const float luck = random_share(node.seed, 0);
    const float edge_luck = random_share(scrambled(node.seed + receiver.seed), 0);
    const float above_sea = network_.sea_ > -HUGE_VALF ? node.upland - network_.sea_ : 0.0F;
    return (0.03F + luck * luck * luck + 0.1F * edge_luck) * (1.0F + 3.0F * node.relief + above_sea / 400.0F) +
           std::max(receiver.upland - node.upland, 0.0F) / 40.0F;
  }

  /// Makes a lake of up to `size` nodes that drain to an outlet, at the outlet's height. A `closed` lake includes it.
  void flood(int outlet, int size, bool closed) {
    const float level = nodes_[outlet].height;
    const std::size_t first = closed ? 0 : 1;
    std::vector<int> lake{outlet};
    const auto can_flood = [&](int index) {
      bool holds = nodes_[index].height < level + deepest_lake;
      for_neighbors(index, [&](int other, int, int) {
        holds &= nodes_[other].is_lake() ? nodes_[other].height == level : nodes_[other].height >= level;
      });
      return holds;
    };
    if (closed && !can_flood(outlet)) return;
    for (std::size_t next = 0; next < lake.size(); ++next) {
      for_neighbors(lake[next], [&](int other, int, int back) {
        if (std::ssize(lake) <= size && std::cmp_equal(nodes_[other].out, back) && can_flood(other))
          lake.push_back(other);
      });
    }
    for (const int index : std::span(lake).subspan(first)) {
      Node& node = nodes_[index];
      node.height = node.upland = level;
      node.lake_depth = deepest_lake * (0.2F + 0.8F * random_share(node.seed, 1));
    }
  }

  Network& network_;
  const Lattice& lattice_;
  std::vector<Node>& nodes_;
  const Level& level_;
  const Options& options_;
  std::vector<Address> addresses_;
  std::vector<int> members_;  ///< The numbers that belong to a node, without the corners.
  std::vector<int> outlets_;
  std::vector<int> upstream_order_;  ///< The other members. Each comes after the node that it drains to.
};

Network::Network(const Shape& shape, const Scale& scale, const Options& options,
                 const std::function<void(std::span<const Site>, std::span<Steering>)>& steer)
    : lattice_(shape, scale.spacing(0) * scale.unit, scale.levels),
      unit_(lattice_.spacing() / scale.spacing(0)),
      sea_(options.sea_level ? static_cast<float>(*options.sea_level / unit_) : -HUGE_VALF),
      rises_after_(scale.levels + 1),
      mean_rises_(scale.levels + 1) {
  for (int index = 0; index <= scale.levels; ++index)
    levels_.push_back(describe_level(scale.spacing(index), index > scale.levels - levels_below_rivers, options.lakes));
  for (int index = scale.levels - 1; index >= 0; --index) {
    for (int k = 0; k < relief_steps + 2; ++k) {
      const float relief = static_cast<float>(k) / relief_steps;
      const float slope = hillside_slope(index + 1, relief);
      const float rise = slope * levels_[index + 1].spacing;
      // This is fitted to measurements. Hillsides that are as steep as those above them add little to the mean.
      const float steepness = slope / steepest_slope(relief);
      rises_after_[index][k] = rises_after_[index + 1][k] + rise;
      mean_rises_[index][k] = mean_rises_[index + 1][k] + rise * (1.15F - 0.5F * levels_[index + 1].variety) *
                                                              (0.02F + 0.16F * std::sqrt(1.0F - steepness * steepness));
    }
  }
  Builder builder(*this, options);
  builder.sample(steer);
  builder.route();
  builder.accumulate();
  builder.raise();
  builder.add_lakes();
  builder.finish();
  if (options.landforms.empty()) return;
  LocalNetwork local = drain_landforms(shape, *this, options.landforms);
  for (const auto& [address, node] : local.nodes)
    heights_.include({node.height - deepest_cut(node.lake_depth),
                      std::max(node.height, node.upland) + rise_after(local.level, 1.0F)});
  // A coarser level has the landforms added to it.
  for (const auto& landform : options.landforms)
    heights_ = {heights_.low + landform->heights.low / unit_, heights_.high + landform->heights.high / unit_};
  landforms_ = options.landforms;
  landform_level_ = local.level;
  replaced_ = std::move(local.nodes);
}

Node Network::node(const Address& owner) const {
  if (const int index = lattice_.index(owner); index >= 0) return nodes_[index];
  Node beyond = nodes_[lattice_.index(lattice_.clamped(owner))];
  beyond.in = beyond.out = Node::nowhere;
  return beyond;
}

}  // namespace stillpoint::engine::drainage
