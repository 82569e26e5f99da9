// This is the inner loop of scattered queries, which compute about a hundred nodes each. Nearly every choice in it is
// random, so it selects values where it can, instead of branching.

#include "ground/drainage/refinement.h"

#include <algorithm>
#include <bit>

#include "ground/noise/lanes.h"

namespace stillpoint::engine::drainage {
namespace {

using noise::greater;
using noise::lesser;

/// A gorge's walls reach about this far from its river, unless they would have to be steeper than `gorge_slope`.
constexpr float gorge_width = 1500.0F;
constexpr float gorge_slope = 0.7F;
constexpr float least_lake_depth = 2.5F;

/// Brings a direction of up to 11 below 6. `Node::nowhere` becomes no direction at all.
int turned(int direction) { return direction - (direction >= 6 ? 6 : 0); }

/// Returns the index that is `steps` after a parent's, for up to two steps.
int after(int parent, int steps) { return parent + steps - (parent + steps >= 3 ? 3 : 0); }

/// Returns whether a node's two channels would form a hairpin on the next level. The river then runs straight from the
/// new node before this one to the new node after it.
bool is_bypassed(const Node& node) {
  constexpr unsigned hairpins = 1U << 1 | 1U << 5 | 1U << 7 | 1U << 11;
  const auto angle = static_cast<unsigned>(node.in - node.out + node.in_side - node.out_side + 6);
  return ((hairpins >> (angle & 15U)) & (node.drains() ? 1U : 0U)) != 0;
}

/// Returns the side that the bypass around a node takes in its turn.
int bypass_side(const Node& node) { return static_cast<int>(node.seed >> 9) & 1; }

std::uint32_t next_seed(std::uint32_t seed) { return (seed ^ (seed >> 15)) * 0x2c1b3c6dU + 0x9e3779b9U; }

/// The course that one of a node's channels takes on a level.
///
/// A channel that takes the other side than it did last time returns to its earlier line, so that is what it mostly
/// does. If every choice were random, rivers would be as crooked as a Koch curve.
struct Course {
  int side;
  int straight_levels;

  Course(const Node& node, const Level& level, int last_side, int last_straight, int byte) {
    const float chance = level.wander * static_cast<float>(last_straight) +
                         level.meander * (1.0F - node.relief) * (node.flood_plain > 0.8F * level.spacing ? 3.0F : 1.0F);
    const int keeps = random_share(next_seed(node.seed), byte) >= chance ? 1 : 0;
    side = last_side ^ keeps;
    straight_levels = (last_straight + 1) * keeps;
  }
  static Course in(const Node& node, const Level& level) { return {node, level, node.in_side, node.in_straight, 2}; }
  static Course out(const Node& node, const Level& level) { return {node, level, node.out_side, node.out_straight, 3}; }
};

/// Sets `node` to what `parent` is on the next `level`. Its height stays, and it chooses the course of its channels.
void carry_down(const Node& parent, const Level& level, Node& node) {
  const Course in = Course::in(parent, level);
  const Course out = Course::out(parent, level);
  const bool bypassed = is_bypassed(parent);
  const int out_direction = turned(parent.out + parent.out_side);
  const int in_direction = turned(bypassed ? out_direction + 3 : parent.in + parent.in_side);
  node = parent;
  node.seed = next_seed(parent.seed);
  node.flow = *(bypassed ? &parent.side_flow : &parent.flow);
  node.out = parent.drains() ? out_direction : Node::nowhere;
  node.in = parent.in != Node::nowhere ? in_direction : Node::nowhere;
  node.out_side = out.side;
  node.in_side = in.side;
  node.out_straight = out.straight_levels;
  node.in_straight = in.straight_levels;
}

/// Computes the node in the middle of a triangle, from the triangle's three corners, which are its parents.
class Middle {
 public:
  /// Parent k lies in the direction `first` + 2 k from the new node.
  Middle(const Network& network, int level, int first, const std::array<const Node*, 3>& parents, Node& node)
      : network_(network), index_(level), level_(network.level(level)), first_(first), parents_(parents), node_(node) {
    const auto& [p, q, r] = parents;
    node.seed = scrambled(p->seed + q->seed + r->seed);
    node.upland = (p->upland + q->upland + r->upland) * (1.0F / 3);
    // Rock varies in hardness, which makes basins and groups of hills within a region.
    const float relief = (p->relief + q->relief + r->relief) * (1.0F / 3);
    const float hardness = level_.hardness * (random_share(node.seed * 0x85ebca6bU, 3) - 0.5F);
    node.relief = lesser(relief + relief * hardness * (1.0F - 0.7F * relief), 1.0F);
    node.rain = (p->rain + q->rain + r->rain) * (1.0F / 3);
    node.flood_plain = greater(greater(p->flood_plain, q->flood_plain), r->flood_plain) - level_.spacing;
    node.lake_depth = 0.0F;
    node.is_corner = false;
    for (int k = 0; k < 3; ++k)
      inflows_ |= (turned(parent(k).out + parent(k).out_side) == toward_middle(k) ? 1 : 0) << k;
    inflows_ != 0 ? continue_channel() : start_channel();
    const Node& receiver = parent(receiver_);
    const int waters = (receiver.flow.is_wet() ? 1 : 0) | (receiver.is_lake() ? 1 : 0);
    const float base = waters != 0 ? receiver.height : receiver.base;
    node.base = lesser(node.flow.is_wet() ? HUGE_VALF : base, node.height);
  }

  /// Makes the node part of a lake, by chance. `opposite(k)` returns the node across the edge opposite parent k.
  template <class Opposite>
  void flood(const Opposite& opposite) {
    const float luck = static_cast<float>((node_.seed * 0x9e3779b1U) >> 8) * 0x1p-24F;
    const float depths = parent(0).lake_depth + parent(1).lake_depth + parent(2).lake_depth;
    if (depths == 0.0F && luck >= level_.lake_chance * (1.1F - node_.relief) * lesser(2.0F * node_.rain, 1.0F)) return;
    const int lakes = static_cast<int>(std::ranges::count_if(parents_, &Node::is_lake));
    if (lakes == 0 && (!node_.flow.is_wet() || parent(receiver_).height < network_.sea() + 2.0F)) return;
    const int source = lakes == 0 ? receiver_ : parent(0).is_lake() ? 0 : parent(1).is_lake() ? 1 : 2;
    const float level = parent(source).height;
    if (node_.height > level && !may_sink_to(level, lakes, luck)) return;
    // The new neighbors must not be lower than the lake. Those that have a parent in the lake cannot be.
    for (int k = 0; k < 3; ++k) {
      if (parent(k).is_corner || parent(k).height < level) return;
      if (parent(after(k, 1)).is_lake() || parent(after(k, 2)).is_lake()) continue;
      const Node& across = opposite(k);
      if (across.height < level || (across.is_lake() && across.height != level)) return;
    }
    if (parent(receiver_).height != level) {
      if (inflows_ != 0) return;
      start_toward(source);
    }
    node_.height = node_.base = level;
    const float own = lesser(0.3F * std::sqrt(level_.spacing) * (0.5F + node_.relief), 60.0F);
    node_.lake_depth = greater(lakes == 0 ? own : depths * (1.0F / 3), least_lake_depth);
  }

 private:
  [[nodiscard]] const Node& parent(int k) const { return *parents_[k]; }
  [[nodiscard]] int direction_of(int k) const { return first_ + 2 * k; }
  [[nodiscard]] int toward_middle(int k) const { return turned(direction_of(k) + 3); }
  /// Returns the parent that parent k drains to, if it does so through the middle.
  [[nodiscard]] int receiver_of(int k) const { return after(k, 2 - parent(k).out_side); }
  [[nodiscard]] bool is_main_inflow_of(int k) const {
    return turned(parent(k).in + parent(k).in_side) == toward_middle(k);
  }

  /// `lakes` is the number of parents in the lake, and `luck` is random.
  [[nodiscard]] bool may_sink_to(float level, int lakes, float luck) const {
    // Lakes reach up valleys. Once a river has its final course, its bed must stay as it is.
    const float chance = inflows_ != 0 ? 0.7F : lakes == 3 ? 0.9985F : lakes == 2 ? 0.8F : 0.25F;
    if (lakes > 0 && (luck >= chance || (inflows_ != 0 && index_ > network_.river_level()))) return false;
    // A lake that lowered the node too far would have cliffs for shores.
    const float highest = greater(greater(parent(0).height, parent(1).height), parent(2).height);
    return highest - level <= 1.3F * Network::steepest_slope(node_.relief) * level_.spacing;
  }

  /// One or two of the triangle's edges are channels that now pass through its middle.
  void continue_channel() {
    int main = std::countr_zero(inflows_);
    receiver_ = receiver_of(main);
    Flow joining = runoff(level_, node_.rain);
    float top = parent(main).height;
    node_.flow = parent(main).flow;
    if (const unsigned rest = inflows_ & (inflows_ - 1); rest != 0) {
      const int other = std::countr_zero(rest);
      top = lesser(top, parent(other).height);
      const int lesser_inflow = join(main, other);
      joining = joining + parent(lesser_inflow).flow;
      main += other - lesser_inflow;
    }
    // Rivers are steeper upstream. A finished river falls evenly, as its reach does.
    const float bottom = parent(receiver_).height;
    const float share = index_ > network_.river_level() ? 0.5F : 0.35F + 0.2F * random_share(node_.seed, 0);
    node_.height = lesser(bottom + (top - bottom) * share, top);

    const Node& upstream = parent(main);
    const Course course = Course::out(upstream, level_);
    const int bypassed = is_bypassed(upstream) ? 1 : 0;
    const auto weight = static_cast<float>(bypassed);
    node_.flood_plain = greater(node_.flood_plain, upstream.flood_plain);
    node_.side_flow =
        (joining + Flow{upstream.side_flow.area * weight, upstream.side_flow.discharge * weight}).at_most(node_.flow);
    node_.in = turned(direction_of(main) + bypassed * (5 - 4 * upstream.in_side));
    node_.in_side = 1 - (course.side + bypassed * (bypass_side(upstream) - course.side));
    node_.in_straight = node_.out_straight = course.straight_levels;
    drain_to(receiver_, static_cast<int>(node_.seed >> 20) & 1);
    node_.avoid_hairpin();
  }

  /// Two channels either join here, or follow each other, and then the first takes a shortcut. Sets the receiver and
  /// the flow, and returns the parent that is the tributary.
  int join(int first, int second) {
    if (receiver_of(first) == second || receiver_of(second) == first) {
      const int last = receiver_of(first) == second ? second : first;
      receiver_ = receiver_of(last);
      node_.flow = parent(last).flow;
      return first + second - last;
    }
    const Node& receiver = parent(receiver_);
    const bool is_main = is_main_inflow_of(receiver_);
    node_.flow = (parent(first).flow + parent(second).flow).at_most(*(is_main ? &receiver.flow : &receiver.side_flow));
    if (is_main) return after(receiver_, 1 + receiver.in_side);
    return parent(second).flow.area > parent(first).flow.area ? first : second;
  }

  /// Sets the outflow toward a parent. That parent chooses the side for its main inflow, and otherwise it is `side`.
  void drain_to(int k, int side) {
    const Node& receiver = parent(k);
    const int is_main = is_main_inflow_of(k) ? 1 : 0;
    const int bypasses = is_main & (is_bypassed(receiver) ? 1 : 0) & (inflows_ != 0 ? 1 : 0);
    const std::array sides{side, 1 - Course::in(receiver, level_).side, bypass_side(receiver)};
    node_.out = turned(direction_of(k) + bypasses * (1 + 4 * receiver.in_side));
    node_.out_side = sides[is_main + bypasses];
  }

  /// The node is on a hillside, and is the source of a new channel. It lies on the lowest of the cones that rise from
  /// its parents, which gives sharp ridges and even slopes.
  void start_channel() {
    // A corner of the icosahedron is left out, by counting another parent twice.
    std::array<int, 3> counted{};
    for (int k = 0; k < 3; ++k) counted[k] = parent(k).is_corner ? after(k, 1) : k;
    const std::array heights{parent(counted[0]).height, parent(counted[1]).height, parent(counted[2]).height};
    const float lowest = lesser(lesser(heights[0], heights[1]), heights[2]);
    const float highest = greater(greater(heights[0], heights[1]), heights[2]);
    const float spacing = level_.spacing;
    const float slope =
        network_.hillside_slope(index_, node_.relief) * (1.0F - level_.variety * random_share(node_.seed, 3));
    const float per_gorge_width = 1.0F / (spacing + gorge_width);
    float cone = HUGE_VALF;
    float bank = -HUGE_VALF;
    for (int k = 0; k < 3; ++k) {
      const Node& from = parent(counted[k]);
      const float run = greater(spacing - from.flood_plain, 0.02F * spacing);
      const float wall = greater(lesser((node_.upland - heights[k]) * per_gorge_width, gorge_slope), 0.0F);
      cone = lesser(cone, heights[k] + run * (slope + wall));
      // A channel along one of the triangle's edges must have a bank on this side too.
      const std::array penalties{1e9F, 0.0F};
      const bool along_edge = turned(parent(k).out + 1 - parent(k).out_side) == toward_middle(k);
      const float channel = 0.5F * (heights[k] + heights[after(k, 1 + parent(k).out_side)]);
      bank = greater(bank, channel + 0.55F * slope * run - penalties[along_edge ? 1 : 0]);
    }
    // Under a much higher parent, the node shares the drop, so that no cliff forms above it.
    const float steepest_rise = Network::steepest_slope(node_.relief) * spacing;
    const float support = highest - lesser(steepest_rise, 0.6F * (highest - lowest));
    float height = greater(cone + 0.4F * greater(support - cone, 0.0F), lesser(bank, lowest + 1.5F * steepest_rise));
    height -= level_.smoothing * greater(height - (heights[0] + heights[1] + heights[2]) * (1.0F / 3), 0.0F);
    node_.height = greater(height, lowest);

    // It drains down the steepest of its slopes, after each is weighted at random.
    std::array<float, 3> descents{};
    for (int k = 0; k < 3; ++k) descents[k] = (node_.height - heights[k]) * (0.4F + random_share(node_.seed, k));
    const int leading = descents[1] > descents[0] ? 1 : 0;
    start_toward(counted[leading + (2 - leading) * (descents[2] > descents[leading] ? 1 : 0)]);
    node_.flood_plain = greater(node_.flood_plain, flood_plain_of(0.93F * spacing, node_.relief));
  }

  void start_toward(int k) {
    receiver_ = k;
    node_.flow = node_.side_flow = runoff(level_, node_.rain).at_most(parent(k).side_flow);
    node_.in = toward_middle(k);
    node_.in_side = node_.seed & 1U;
    node_.in_straight = node_.out_straight = 1;
    drain_to(k, static_cast<int>(node_.seed >> 8) & 1);
  }

  const Network& network_;
  int index_;
  const Level& level_;
  int first_;
  const std::array<const Node*, 3>& parents_;
  Node& node_;
  unsigned inflows_ = 0;  ///< Bit k is set if parent k drains through the middle.
  int receiver_ = 0;
};

}  // namespace

NodeCache::NodeCache(const Network& network) : network_(network) {
  // The finest tables hold a few rows of a wide grid.
  int size = 0;
  static_assert(sizeof(Entry) == 64);
  for (int level = 0; level <= network.finest_level(); ++level) {
    const int count = std::max(8192 >> std::min(network.finest_level() - level, 4), 512);
    tables_.push_back({size, count - 1});
    size += count;
  }
  entries_.resize(size);
}

// Each level has its own table, in which nearby nodes have different entries. So a node's parents stay where they are
// while it is computed.
void NodeCache::load(int level, const Address& address, Entry& entry) {
  const Lattice& lattice = network_.lattice();
  const Lattice::Owner owner =
      lattice.is_inside(level, address.at) ? Lattice::Owner{address} : lattice.owner(level, address);
  const Hex own = owner.address.at;
  const auto coarse = [&](Hex at) { return &this->at(level - 1, {owner.address.face, at}); };
  entry.at = address.at;
  entry.face = static_cast<std::int8_t>(address.face);
  if (const Node* const replaced = level == network_.landform_level() ? network_.replaced(owner.address) : nullptr) {
    entry.node = *replaced;
  } else if (level == 0) {
    entry.node = network_.node(owner.address);
  } else if (const int remainder = own.remainder(); remainder == 0) {
    carry_down(*coarse(own.coarser()), network_.level(level), entry.node);
  } else {
    // On the coarser lattice, the second and third parents are one step from the first.
    const int first = 2 - remainder;
    const Hex corner = (own + step(first)).coarser();
    const std::array<Hex, 3> corners{corner, corner + step(first + 2), corner + step(first + 3)};
    const std::array parents{coarse(corners[0]), coarse(corners[1]), coarse(corners[2])};
    Middle(network_, level, first, parents, entry.node).flood([&](int k) -> const Node& {
      return *coarse(corners[after(k, 1)] + corners[after(k, 2)] - corners[k]);
    });
  }
  if (owner.turns == 0) return;
  for (std::uint8_t* direction : {&entry.node.in, &entry.node.out}) {
    if (*direction != Node::nowhere) *direction = turned(*direction + 6 - owner.turns);
  }
}

}  // namespace stillpoint::engine::drainage
