#include "ground/drainage/local_network.h"

#include <algorithm>
#include <bit>
#include <queue>

#include "base/space/trigonometry.h"
#include "ground/drainage/refinement.h"

namespace stillpoint::engine::drainage {
namespace {

/// The landforms get the finest level on which they have at most about this many nodes.
constexpr double max_local_nodes = 150000.0;
/// Rivers cut into a landform by at most this share of its height, so that it keeps its shape.
constexpr float max_incision = 0.22F;
/// Each round lets the valleys of the last one gather more water, which makes them branch.
constexpr int erosion_rounds = 3;
/// The steepness index of Flint's law for the rivers of a landform.
constexpr float local_steepness = 0.55F * gorge_steepness;
/// A pit looks for a way out among this many nodes at most.
constexpr int max_breach_search = 12000;
/// Each node of a breach is this much lower than the one before.
constexpr float breach_fall = 0.02F;
/// A lake in a closed hollow covers the nodes that are up to this much higher than its bottom.
constexpr float hollow_lake_depth = 25.0F;

constexpr int no_member = -1;

/// A node near a landform.
struct Member {
  Address address;
  Node old;
  Node node;
  std::array<int, 6> neighbors{};
  std::array<std::uint8_t, 6> back{};  ///< The direction from each neighbor to this node.
  float lift = 0.0F;
  float floor = 0.0F;  ///< Erosion stops at this height.
  /// Whether it is beside a node that is not a member. It then keeps its height, so that the rest of the network fits.
  bool is_rim = false;
  bool is_changed = false;

  [[nodiscard]] int receiver() const { return node.drains() ? neighbors[node.out] : no_member; }
};

int choose_level(const Network& network, std::span<const std::shared_ptr<const Landform>> landforms) {
  for (int level = network.river_level();; --level) {
    const double spacing = network.level(level).spacing * network.unit();
    double area = 0.0;
    for (const auto& landform : landforms) {
      const double radius = landform->reach + landform_margin(*landform, spacing);
      area += pi * radius * radius;
      for (std::size_t k = 1; k < landform->spine.size(); ++k)
        area += 2.0 * radius * glm::distance(landform->spine[k - 1].at, landform->spine[k].at);
    }
    if (level == 0 || area <= max_local_nodes * half_root_3 * spacing * spacing) return level;
  }
}

class LocalBuilder {
 public:
  LocalBuilder(const Shape& shape, const Network& network, std::span<const std::shared_ptr<const Landform>> landforms)
      : shape_(shape),
        network_(network),
        lattice_(network.lattice()),
        landforms_(landforms),
        index_(choose_level(network, landforms)),
        level_(network.level(index_)),
        nodes_(network) {}

  LocalNetwork build() && {
    gather();
    roughen();
    for (int round = 0; round < erosion_rounds; ++round) {
      route();
      erode();
    }
    route();
    settle_lakes();
    finish();
    LocalNetwork local{index_, {}};
    for (const Member& member : members_) {
      if (member.is_changed) local.nodes.emplace(member.address, member.node);
    }
    return local;
  }

 private:
  [[nodiscard]] Lattice::Owner beside(const Address& address, int direction) const {
    const Address to{address.face, address.at + step(direction)};
    return lattice_.is_inside(index_, to.at) ? Lattice::Owner{to} : lattice_.owner(index_, to);
  }

  /// Returns the number of the member at an owner's address, and makes it one if it is near a landform.
  int member_at(const Address& address) {
    const auto [known, is_new] = numbers_.try_emplace(address, no_member);
    if (!is_new) return known->second;
    const Site site = lattice_.site(index_, address.face, {address.at.a, address.at.b}, 6);
    const double spacing = level_.spacing * network_.unit();
    const bool is_near = std::ranges::any_of(
        landforms_, [&](const auto& own) { return own->is_near(site, landform_margin(*own, spacing)); });
    // The nodes around a corner of the icosahedron have no regular neighbors.
    if (!is_near || lattice_.corner_within(1, index_, address) ||
        (shape_.flat() && glm::length(site.at) > 2.0 * shape_.radius()))
      return no_member;
    const Node old = nodes_.at(index_, address);
    Member member{.address = address, .old = old, .node = old};
    double erodible = 0.0;
    for (const auto& landform : landforms_) {
      const Landform::Sample sample = landform->at(site);
      member.lift += static_cast<float>(sample.height / network_.unit());
      erodible = std::max(erodible, sample.mark * landform->heights.span() / network_.unit());
    }
    // Rivers cut into flanks and rims. They cut neither into the plain around a mountain, nor into a canyon's floor.
    const auto room = static_cast<float>(member.lift > 0.0F ? member.lift : erodible + member.lift);
    member.floor =
        old.height + member.lift - std::clamp(0.6F * room, 0.0F, max_incision * static_cast<float>(erodible));
    members_.push_back(member);
    return known->second = static_cast<int>(members_.size()) - 1;
  }

  /// Finds the members, by a flood fill from the landforms' spines.
  void gather() {
    for (const auto& landform : landforms_) {
      for (const Site& site : landform->spine) {
        const Lattice::Point point = lattice_.locate(site);
        const glm::ivec2 at(glm::floor(lattice_.to_level(index_, point.at) + 0.5));
        member_at(lattice_.owner(index_, {point.face, {at.x, at.y}}).address);
      }
    }
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile.
    for (std::size_t k = 0; k < members_.size(); ++k) {
      for (int direction = 0; direction < 6; ++direction) {
        const Lattice::Owner owner = beside(members_[k].address, direction);
        const int other = member_at(owner.address);
        members_[k].neighbors[direction] = other;
        members_[k].back[direction] = static_cast<std::uint8_t>((direction + 3 + owner.turns) % 6);
        members_[k].is_rim |= other == no_member;
      }
    }
  }

  /// Adds the landforms' heights, with a little noise on their slopes, from which the first valleys start.
  void roughen() {
    for (Member& member : members_) {
      if (member.is_rim) std::tie(member.lift, member.floor) = std::pair(0.0F, member.old.height);
    }
    for (Member& member : members_) {
      if (member.is_rim) continue;
      float rise = 0.0F;
      for (const int other : member.neighbors) rise = std::max(rise, std::abs(members_[other].lift - member.lift));
      if (rise == 0.0F && member.lift == 0.0F) continue;
      Node& node = member.node;
      member.is_changed = true;
      node.height =
          std::max(node.height + member.lift - 0.45F * rise * random_share(scrambled(node.seed + 7), 0), member.floor);
      node.upland += member.lift;
      node.relief = std::max(node.relief, std::min(1.7F * std::sqrt(rise / level_.spacing) - 0.2F, 1.0F));
      node.lake_depth = 0.0F;
    }
  }

  /// A node keeps its outflow if that still descends and the landforms have not touched it. Otherwise it takes the
  /// steepest of its slopes, after each is weighted at random.
  void choose_outflow(Member& member) const {
    Node& node = member.node;
    const int old_receiver = member.old.drains() ? member.neighbors[member.old.out] : no_member;
    node.out = member.old.out;
    if (!member.is_changed && (old_receiver == no_member || members_[old_receiver].node.height <= node.height)) return;
    member.is_changed = true;
    node.out = Node::nowhere;
    float steepest = 0.0F;
    for (int direction = 0; direction < 6; ++direction) {
      const int other = member.neighbors[direction];
      if (other == no_member) continue;
      const float descent =
          (node.height - members_[other].node.height) * (0.6F + random_share(scrambled(node.seed + direction), 0));
      if (descent > steepest) std::tie(steepest, node.out) = std::pair(descent, static_cast<std::uint8_t>(direction));
    }
  }

  /// Cuts the cheapest channel from a pit to a lower node (after Lindsay, "Efficient Hybrid Breaching-Filling Sink
  /// Removal Methods for Flow Path Enforcement in Digital Elevation Models"). A larger river can cut deeper. A pit that
  /// finds no way out stays a closed hollow.
  void breach(int pit) {
    const float level = members_[pit].node.height;
    const float deepest =
        70.0F + 0.012F * std::sqrt(std::max(members_[pit].old.flow.area, members_[pit].node.flow.area));
    // The cost's bits come before the node's number, so that no two keys are equal and every heap gives one order.
    std::priority_queue<std::uint64_t, std::vector<std::uint64_t>, std::greater<>> queue;
    std::unordered_map<int, std::pair<int, int>> came_from{{pit, {no_member, 0}}};
    for (queue.push(pit); !queue.empty() && std::ssize(came_from) < max_breach_search;) {
      const auto at = static_cast<int>(queue.top() & 0xFFFFFFFFU);
      const auto cost = std::bit_cast<float>(static_cast<std::uint32_t>(queue.top() >> 32));
      queue.pop();
      if (members_[at].node.height < level) return cut(came_from, at, level);
      for (int direction = 0; direction < 6 && !members_[at].is_rim; ++direction) {
        const int other = members_[at].neighbors[direction];
        const Node& next = members_[other].node;
        if (next.height - level > deepest || !came_from.try_emplace(other, at, direction).second) continue;
        const float next_cost = cost + std::max(next.height - level, 0.0F) + 1.0F + 4.0F * random_share(next.seed, 2);
        queue.push(std::uint64_t{std::bit_cast<std::uint32_t>(next_cost)} << 32 | static_cast<std::uint32_t>(other));
      }
    }
  }

  /// Lowers the path from a pit at `level` to the lower node `end`, and makes it a channel.
  void cut(const std::unordered_map<int, std::pair<int, int>>& came_from, int end, float level) {
    std::vector<std::pair<int, int>> path;
    for (int at = end; came_from.at(at).first != no_member; at = path.back().first) path.push_back(came_from.at(at));
    const float bottom = members_[end].node.height;
    const float fall = std::min(breach_fall, (level - bottom) / static_cast<float>(path.size() + 1));
    for (std::size_t k = 0; k < path.size(); ++k) {
      Member& member = members_[path[k].first];
      member.node.height = std::max(level - fall * static_cast<float>(path.size() - 1 - k), bottom);
      member.node.out = static_cast<std::uint8_t>(path[k].second);
      member.is_changed = true;
    }
  }

  /// Gives every node its outflow, and sums the flow downstream.
  void route() {
    for (Member& member : members_) choose_outflow(member);
    std::vector<int> pits;
    for (int k = 0; k < std::ssize(members_); ++k) {
      const Member& member = members_[k];
      if (member.is_changed && !member.node.drains() && member.node.height >= network_.sea()) pits.push_back(k);
    }
    std::ranges::stable_sort(pits, std::greater(), [&](int k) { return members_[k].node.height; });
    for (const int pit : pits) {
      if (!members_[pit].node.drains()) breach(pit);
    }
    order_upstream();
    accumulate();
  }

  /// Lists the members so that each comes after the one that it drains to.
  void order_upstream() {
    order_.clear();
    for (int k = 0; k < std::ssize(members_); ++k) {
      if (members_[k].receiver() == no_member) order_.push_back(k);
    }
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile.
    for (std::size_t next = 0; next < order_.size(); ++next) {
      const int at = order_[next];
      for (const int other : members_[at].neighbors) {
        if (other != no_member && members_[other].receiver() == at) order_.push_back(other);
      }
    }
  }

  /// Recomputes the flow of each node that has changed, or that has a changed one upstream or no longer has it there.
  void accumulate() {
    std::vector<bool> is_affected(members_.size());
    for (const Member& member : members_) {
      const int old_receiver = member.old.drains() ? member.neighbors[member.old.out] : no_member;
      for (int at = member.node.out != member.old.out ? old_receiver : no_member; at != no_member && !is_affected[at];
           at = members_[at].receiver())
        is_affected[at] = true;
    }
    for (auto at = order_.rbegin(); at != order_.rend(); ++at) {
      Member& member = members_[*at];
      if (!member.is_changed && !is_affected[*at]) continue;
      is_affected[*at] = true;
      if (member.receiver() != no_member) is_affected[member.receiver()] = true;
      gather_inflows(member);
    }
    affected_ = std::move(is_affected);
  }

  void gather_inflows(Member& member) {
    Node& node = member.node;
    node.flow = node.side_flow = runoff(level_, node.rain);
    node.in = Node::nowhere;
    Flow main;
    for (int direction = 0; direction < 6; ++direction) {
      const int other = member.neighbors[direction];
      const Node& upstream =
          other != no_member ? members_[other].node : nodes_.at(index_, beside(member.address, direction).address);
      if (upstream.out != member.back[direction]) continue;
      node.flow = node.flow + upstream.flow;
      Flow joining = upstream.flow;
      if (joining.area > main.area) {
        std::swap(joining, main);
        node.in = static_cast<std::uint8_t>(direction);
        node.in_side = 1 - upstream.out_side;
      }
      node.side_flow = node.side_flow + joining;
    }
    if (node.drains()) node.avoid_hairpin();
  }

  /// Going upstream, lowers each node to where a river of its size would have cut.
  void erode() {
    const float spacing = level_.spacing;
    for (const int at : order_) {
      Member& member = members_[at];
      if (!member.is_changed || member.is_rim || member.receiver() == no_member) continue;
      const float below = std::max(members_[member.receiver()].node.height, network_.sea());
      const float graded = below + local_steepness * flint_factor(member.node.flow.area) * spacing;
      // Ridges and summits gather no water, and keep their height.
      const float power = std::clamp((std::sqrt(member.node.flow.area) / spacing - 1.0F) / 4.0F, 0.0F, 1.0F);
      const float top = member.old.height + member.lift;
      member.node.height = std::min(member.node.height, std::max(graded, top + (member.floor - top) * power));
    }
  }

  [[nodiscard]] bool holds_water(const Member& member, float level) const {
    return std::ranges::all_of(member.neighbors, [&](int other) {
      if (other == no_member) return true;
      const Node& node = members_[other].node;
      return node.is_lake() ? node.height == level : node.height >= level;
    });
  }

  /// Drains the lakes that would now spill, and fills the closed hollows that rivers end in.
  void settle_lakes() {
    for (Member& member : members_) {
      const auto is_lower = [&](int other) {
        return other != no_member && members_[other].node.height < member.old.height;
      };
      if (!member.node.is_lake() ||
          (member.node.height == member.old.height && std::ranges::none_of(member.neighbors, is_lower)))
        continue;
      member.node.lake_depth = 0.0F;
      member.is_changed = true;
    }
    std::vector<bool> is_flooded(members_.size());
    for (const int at : order_) {
      Member& member = members_[at];
      Node& node = member.node;
      const int below = member.receiver();
      const bool is_bottom = member.is_changed && !node.drains() && node.flow.is_wet() && node.height >= network_.sea();
      if (member.is_rim || !(is_bottom || (below != no_member && is_flooded[below]))) continue;
      const float level = is_bottom ? node.height : members_[below].node.height;
      if (node.height > level + hollow_lake_depth || !holds_water(member, level)) continue;
      node.height = level;
      node.lake_depth = hollow_lake_depth;
      member.is_changed = is_flooded[at] = true;
    }
  }

  void finish() {
    for (const int at : order_) {
      Member& member = members_[at];
      member.is_changed |= affected_[at];
      if (!member.is_changed) continue;
      Node& node = member.node;
      const Node& receiver = member.receiver() != no_member ? members_[member.receiver()].node : member.old;
      const float base = receiver.flow.is_wet() || receiver.is_lake() ? receiver.height : receiver.base;
      node.base =
          node.flow.is_wet() || !node.drains() ? node.height : std::min(std::max(base, network_.sea()), node.height);
      node.flood_plain = flood_plain_of(std::sqrt(node.flow.area), node.relief) + node.flow.width();
    }
  }

  const Shape& shape_;
  const Network& network_;
  const Lattice& lattice_;
  std::span<const std::shared_ptr<const Landform>> landforms_;
  int index_;
  const Level& level_;
  NodeCache nodes_;
  std::vector<Member> members_;
  std::unordered_map<Address, int, AddressHash> numbers_;
  std::vector<int> order_;
  std::vector<bool> affected_;  ///< Whether each member's flow has been recomputed.
};

}  // namespace

LocalNetwork drain_landforms(const Shape& shape, const Network& network,
                             std::span<const std::shared_ptr<const Landform>> landforms) {
  return LocalBuilder(shape, network, landforms).build();
}

}  // namespace stillpoint::engine::drainage
