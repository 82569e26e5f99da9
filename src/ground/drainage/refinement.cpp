#include "ground/drainage/refinement.h"

#include <algorithm>

namespace stillpoint::engine::drainage {
namespace {

/// A gorge's walls reach about this far from its river, unless they would have to be steeper than `gorge_slope`.
constexpr float gorge_width = 1500.0F;
constexpr float gorge_slope = 0.7F;
constexpr float least_lake_depth = 2.5F;

std::uint8_t turned(int direction) { return static_cast<std::uint8_t>(direction < 6 ? direction : direction - 6); }

/// Returns whether a node's two channels would form a hairpin on the next level. The river then runs straight from the
/// new node before this one to the new node after it.
bool is_bypassed(const Node& node) {
  const int angle = node.in - node.out + node.in_side - node.out_side;
  return node.drains() && (angle == 1 || angle == 5 || angle == -1 || angle == -5);
}

/// Returns the side that the bypass around a node takes in its turn.
std::uint8_t bypass_side(const Node& node) { return (node.seed >> 9) & 1U; }

/// Returns a node as it is on the next `level`. Its height stays, and it chooses the course of its two channels.
///
/// A channel that takes the other side than it did last time returns to its earlier line, so that is what it mostly
/// does. If every choice were random, rivers would be as crooked as a Koch curve.
Node carried_down(Node node, const Level& level) {
  const bool bypassed = is_bypassed(node);
  node.seed = scrambled(node.seed + 0x9e3779b9U);
  const auto choose = [&](std::uint8_t& direction, std::uint8_t& side, std::uint8_t& straight_levels, int byte) {
    if (direction != Node::nowhere) direction = turned(direction + side);
    const bool strays = random_share(node.seed, byte) <
                        level.wander * static_cast<float>(straight_levels) + level.meander * (1.0F - node.relief);
    side = strays ? side : 1 - side;
    straight_levels = strays ? 0 : straight_levels + 1;
  };
  choose(node.in, node.in_side, node.in_straight, 2);
  choose(node.out, node.out_side, node.out_straight, 3);
  if (bypassed) {
    node.flow = node.side_flow;
    node.in = turned(node.out + 3);
  }
  return node;
}

/// Computes the node in the middle of a triangle, from the triangle's three corners, which are its parents.
class Middle {
 public:
  /// Parent k lies in the direction `first` + 2 k from the new node.
  Middle(const Network& network, int level, int first, const std::array<Node, 3>& parents)
      : network_(network), index_(level), level_(network.level(level)), first_(first), parents_(parents) {
    const auto mean = [&](float Node::* field) {
      return (parents[0].*field + parents[1].*field + parents[2].*field) * (1.0F / 3);
    };
    node_.seed = scrambled(parents[0].seed + parents[1].seed + parents[2].seed);
    node_.upland = mean(&Node::upland);
    node_.relief = std::min(mean(&Node::relief), 1.0F);
    node_.rain = mean(&Node::rain);
    bits_ = scrambled(node_.seed + 1);
    for (int k = 0; k < 3; ++k) {
      const Node& parent = parents[k];
      flows_in_[k] = parent.drains() && turned(parent.out + parent.out_side) == toward_middle(k);
      node_.flood_plain = std::max(node_.flood_plain, parent.flood_plain - level_.spacing);
    }
    is_channel_ = flows_in_[0] || flows_in_[1] || flows_in_[2];
    is_channel_ ? continue_channel() : start_channel();
    node_.base = node_.flow.is_wet() ? node_.height : std::min(parents_[receiver_].base_upstream(), node_.height);
  }

  /// Makes the node part of a lake, by chance. `opposite(k)` returns the node across the edge opposite parent k.
  template <class Opposite>
  void flood(const Opposite& opposite) {
    const int lakes = static_cast<int>(std::ranges::count_if(parents_, &Node::is_lake));
    const std::uint32_t bits = scrambled(node_.seed + 2);
    const float luck = static_cast<float>(bits >> 8) * 0x1p-24F;
    if (lakes == 0 && (luck >= level_.lake_chance * (1.1F - node_.relief) * std::min(2.0F * node_.rain, 1.0F) ||
                       !node_.flow.is_wet() || parents_[receiver_].height < network_.sea() + 2.0F))
      return;
    const int source = lakes == 0 ? receiver_ : parents_[0].is_lake() ? 0 : parents_[1].is_lake() ? 1 : 2;
    const float level = parents_[source].height;
    if (lakes > 0 && node_.height > level) {
      // Lakes reach up valleys. Once a river has its final course, its bed must stay as it is.
      const float chance = is_channel_ ? 0.7F : lakes == 3 ? 0.98F : lakes == 2 ? 0.8F : 0.25F;
      if (luck >= chance || (is_channel_ && index_ > network_.river_level())) return;
    }
    // A lake that lowered the node too far would have cliffs for shores.
    const float highest = std::max({parents_[0].height, parents_[1].height, parents_[2].height});
    if (node_.height > level && highest - level > 1.3F * Network::steepest_slope(node_.relief) * level_.spacing) return;
    // The new neighbors must not be lower than the lake. Those that have a parent in the lake cannot be.
    for (int k = 0; k < 3; ++k) {
      if (parents_[k].is_corner || parents_[k].height < level) return;
      if (parents_[(k + 1) % 3].is_lake() || parents_[(k + 2) % 3].is_lake()) continue;
      const Node& across = opposite(k);
      if (across.height < level || (across.is_lake() && across.height != level)) return;
    }
    if (parents_[receiver_].height != level) {
      if (is_channel_) return;
      drain_to(source, node_.out_side);
      node_.in = toward_middle(source);
      node_.flow = node_.side_flow = node_.flow.at_most(parents_[source].side_flow);
    }
    node_.height = node_.base = level;
    const float inherited = (parents_[0].lake_depth + parents_[1].lake_depth + parents_[2].lake_depth) * (1.0F / 3);
    const float own = std::min(0.3F * std::sqrt(level_.spacing) * (0.5F + node_.relief), 60.0F);
    node_.lake_depth = std::max(lakes == 0 ? own : inherited, least_lake_depth);
  }

  [[nodiscard]] const Node& node() const { return node_; }

 private:
  [[nodiscard]] std::uint8_t direction_of(int parent) const { return static_cast<std::uint8_t>(first_ + 2 * parent); }
  [[nodiscard]] std::uint8_t toward_middle(int parent) const { return turned(direction_of(parent) + 3); }
  [[nodiscard]] int receiver_of(int parent) const { return (parent + 2 - parents_[parent].out_side) % 3; }
  [[nodiscard]] bool is_main_inflow_of(int parent) const {
    const Node& node = parents_[parent];
    return node.in != Node::nowhere && turned(node.in + node.in_side) == toward_middle(parent);
  }

  /// One or two of the triangle's edges are channels that now pass through its middle. Two either join here, or follow
  /// each other, and then the first takes a shortcut.
  void continue_channel() {
    int main = flows_in_[0] ? 0 : flows_in_[1] ? 1 : 2;
    int other = flows_in_[2] && main != 2 ? 2 : flows_in_[1] && main == 0 ? 1 : -1;
    if (other >= 0 && receiver_of(main) == other) std::swap(main, other);
    receiver_ = receiver_of(main);
    const Node& receiver = parents_[receiver_];
    Flow joining = runoff(level_, node_.rain);
    float top = parents_[main].height;
    node_.flow = parents_[main].flow;
    if (other >= 0) {
      top = std::min(top, parents_[other].height);
      if (receiver_of(other) == receiver_) {
        const bool is_main = is_main_inflow_of(receiver_);
        if (is_main ? (receiver_ + 2 - receiver.in_side) % 3 == other : parents_[other].flow.area > node_.flow.area)
          std::swap(main, other);
        node_.flow = (parents_[main].flow + parents_[other].flow).at_most(is_main ? receiver.flow : receiver.side_flow);
      }
      joining = joining + parents_[other].flow;
    }

    // Rivers are steeper upstream. A finished river falls evenly, as its reach does.
    const float share = index_ > network_.river_level() ? 0.5F : 0.35F + 0.2F * random_share(bits_, 0);
    node_.height = std::min(receiver.height + (top - receiver.height) * share, top);
    node_.flood_plain = std::max(node_.flood_plain, flood_plain_of(node_));

    const Node& upstream = parents_[main];
    const Node carried = carried_down(upstream, level_);
    node_.in = direction_of(main);
    node_.in_side = 1 - carried.out_side;
    node_.in_straight = node_.out_straight = carried.out_straight;
    if (is_bypassed(upstream)) {
      node_.in = turned(node_.in + (upstream.in_side == 0 ? 5 : 1));
      node_.in_side = 1 - bypass_side(upstream);
      joining = joining + upstream.side_flow;
    }
    node_.side_flow = joining.at_most(node_.flow);
    drain_to(receiver_, (carried.seed >> 20) & 1U);
    node_.avoid_hairpin();
  }

  /// Sets the outflow toward a parent. That parent chooses the side for its main inflow, and otherwise it is `side`.
  void drain_to(int parent, std::uint8_t side) {
    const Node& receiver = parents_[parent];
    node_.out = direction_of(parent);
    node_.out_side = side;
    if (!is_main_inflow_of(parent)) return;
    if (!is_bypassed(receiver)) {
      node_.out_side = 1 - carried_down(receiver, level_).in_side;
    } else if (is_channel_) {
      node_.out = turned(node_.out + (receiver.in_side == 0 ? 1 : 5));
      node_.out_side = bypass_side(receiver);
    }
  }

  /// The node is on a hillside, and is the source of a new channel. It lies on the lowest of the cones that rise from
  /// its parents, which gives sharp ridges and even slopes.
  void start_channel() {
    const float spacing = level_.spacing;
    const float slope = network_.hillside_slope(index_, node_.relief) * (0.75F + 0.25F * random_share(bits_, 3));
    const float gorge_share = spacing / (spacing + gorge_width);
    float cone = HUGE_VALF;
    float lowest = HUGE_VALF;
    float highest = -HUGE_VALF;
    for (const Node& parent : parents_) {
      if (parent.is_corner) continue;
      const float run = std::max(spacing - parent.flood_plain, 0.02F * spacing);
      const float wall = std::min((node_.upland - parent.height) * gorge_share / spacing, gorge_slope);
      cone = std::min(cone, parent.height + run * (slope + std::max(wall, 0.0F)));
      lowest = std::min(lowest, parent.height);
      highest = std::max(highest, parent.height);
    }
    // Under a much higher parent, the node shares the drop, so that no cliff forms above it.
    const float support = highest - std::min(Network::steepest_slope(node_.relief) * spacing, 0.6F * (highest - lowest));
    node_.height = support > cone ? cone + 0.4F * (support - cone) : cone;
    // A channel along one of the triangle's edges must have a bank on this side too.
    for (int k = 0; k < 3; ++k) {
      const Node& parent = parents_[k];
      if (!parent.drains() || turned(parent.out + 1 - parent.out_side) != toward_middle(k)) continue;
      const float channel = 0.5F * (parent.height + parents_[(k + 1 + parent.out_side) % 3].height);
      const float bank = channel + 0.55F * slope * std::max(spacing - parent.flood_plain, 0.0F);
      node_.height = std::max(node_.height, std::min(bank, lowest + 1.5F * Network::steepest_slope(node_.relief) * spacing));
    }
    const float mean = (parents_[0].height + parents_[1].height + parents_[2].height) * (1.0F / 3);
    if (node_.height > mean && mean > lowest) node_.height += (mean - node_.height) * level_.smoothing;

    float steepest = -HUGE_VALF;
    for (int k = 0; k < 3; ++k) {
      const float descent = (node_.height - parents_[k].height) * (0.4F + random_share(bits_, k));
      if (parents_[k].is_corner || descent <= steepest) continue;
      steepest = descent;
      receiver_ = k;
    }
    node_.flow = node_.side_flow = runoff(level_, node_.rain).at_most(parents_[receiver_].side_flow);
    node_.in = toward_middle(receiver_);
    node_.in_side = node_.seed & 1U;
    drain_to(receiver_, (node_.seed >> 1) & 1U);
  }

  const Network& network_;
  int index_;
  const Level& level_;
  int first_;
  const std::array<Node, 3>& parents_;
  std::array<bool, 3> flows_in_{};
  bool is_channel_ = false;
  int receiver_ = 0;
  std::uint32_t bits_;
  Node node_;
};

}  // namespace

NodeCache::NodeCache(const Network& network) : network_(network) {
  // The finest tables hold a few rows of a wide grid.
  int size = 0;
  for (int level = 0; level <= network.finest_level(); ++level) {
    const int count = std::max(8192 >> std::min(network.finest_level() - level, 4), 1024);
    tables_.push_back({size, count - 1});
    size += count;
  }
  entries_.resize(size);
}

void NodeCache::load(int level, const Address& address, Entry& entry) {
  const Lattice::Owner owner = network_.lattice().owner(level, address);
  const Address& own = owner.address;
  entry.node = level == 0                ? network_.node(own)
               : own.at.remainder() != 0 ? make_middle(level, own)
                                         : carried_down(at(level - 1, {own.face, own.at.coarser()}),
                                                        network_.level(level));
  entry.address = address;
  if (owner.turns == 0) return;
  for (std::uint8_t* direction : {&entry.node.in, &entry.node.out}) {
    if (*direction != Node::nowhere) *direction = turned(*direction + 6 - owner.turns);
  }
}

Node NodeCache::make_middle(int level, const Address& address) {
  const int first = address.at.remainder() == 2 ? 0 : 1;
  const auto coarse = [&](Hex offset) -> const Node& {
    return at(level - 1, {address.face, (address.at + offset).coarser()});
  };
  const std::array<Node, 3> parents{coarse(step(first)), coarse(step(first + 2)), coarse(step(first + 4))};
  Middle middle(network_, level, first, parents);
  middle.flood([&](int parent) -> const Node& { return coarse(step(first + 2 * parent) * Hex{-2, 0}); });
  return middle.node();
}

}  // namespace stillpoint::engine::drainage
