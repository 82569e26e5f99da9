#pragma once

#include <functional>
#include <memory>
#include <span>
#include <unordered_map>

#include "base/range.h"
#include "ground/drainage/lattice.h"
#include "ground/drainage/node.h"

namespace stillpoint::engine {
class Landform;
}

namespace stillpoint::engine::drainage {

/// How a body is divided into levels.
struct Scale {
  /// No network has more nodes than this on its coarsest level.
  static constexpr double max_nodes = 1.2e6;

  double unit = 1.0;  ///< The length on the body of one full-size meter. A body under 10 km in radius is a miniature.
  int levels = 0;     ///< The number of levels below the coarsest.

  /// `wanted` is the wanted distance between the coarsest nodes, or zero for the default.
  Scale(const Shape& shape, double wanted);

  /// Returns the distance between the nodes of a level, in full-size meters.
  [[nodiscard]] double spacing(int level) const;
};

/// What the earlier layers say about a site.
struct Steering {
  double height = 0.0;
  double relief = 0.0;
  double rain = 0.0;
};

/// What differs from level to level.
struct Level {
  float spacing = 0.0F;
  float cell_area = 0.0F;
  float flint = 0.0F;  ///< The cell's area to the power of -0.45, as in Flint's law.
  float lake_chance = 0.0F;
  float wander = 0.0F;     ///< The chance that a channel strays from its line.
  float meander = 0.0F;    ///< What a plain adds to that chance. A flood plain with room for the bend adds more.
  float variety = 0.0F;    ///< The share of its slope that a hillside may lose at random.
  float hardness = 0.0F;   ///< The range of the random factor on a new node's relief.
  float smoothing = 0.0F;  ///< How far a new hillside is lowered toward the mean of its parents.
};

struct AddressHash {
  std::size_t operator()(const Address& address) const {
    return scrambled(scrambled(static_cast<std::uint32_t>(address.at.a) * 20U + address.face) + address.at.b);
  }
};

/// The coarsest level of a drainage network, which is computed once for the whole body. docs/drainage.md has the
/// method. It is immutable, and all threads share it.
class Network {
 public:
  struct Options {
    std::uint64_t seed = 0;
    std::optional<double> sea_level;
    double lakes = 1.0;  ///< A factor on the number of lakes.
    std::vector<std::shared_ptr<const Landform>> landforms{};
  };

  /// `steer` is called for batches of sites that are about `Lattice::spacing` apart.
  Network(const Shape& shape, const Scale& scale, const Options& options,
          const std::function<void(std::span<const Site>, std::span<Steering>)>& steer);

  [[nodiscard]] const Lattice& lattice() const { return lattice_; }
  [[nodiscard]] double unit() const { return unit_; }
  [[nodiscard]] int finest_level() const { return static_cast<int>(levels_.size()) - 1; }
  [[nodiscard]] int river_level() const { return finest_level() - levels_below_rivers; }
  [[nodiscard]] const Level& level(int index) const { return levels_[index]; }
  /// Returns the height of the sea in full-size meters, or minus infinity.
  [[nodiscard]] float sea() const { return sea_; }
  /// Returns a node of level 0. The address must be its owner's.
  [[nodiscard]] Node node(const Address& owner) const;
  /// Placed landforms are far smaller than the cells of level 0, so they replace the nodes around them on one finer
  /// level (local_network.h). Coarser levels do not show them.
  [[nodiscard]] const std::vector<std::shared_ptr<const Landform>>& landforms() const { return landforms_; }
  /// Returns that level, which is negative if there are no landforms.
  [[nodiscard]] int landform_level() const { return landform_level_; }
  /// Returns the node of that level that replaces an owner's, or null.
  [[nodiscard]] const Node* replaced(const Address& owner) const {
    const auto found = replaced_.find(owner);
    return found == replaced_.end() ? nullptr : &found->second;
  }
  /// Returns a range that holds every height of the ground, in full-size meters.
  [[nodiscard]] const Range& heights() const { return heights_; }

  /// Returns the slope of the hillsides that a level adds, and the slope that none of them should exceed.
  [[nodiscard]] float hillside_slope(int level, float relief) const {
    const float free = (3.0F + 580.0F * relief * relief) * levels_[level].flint;
    const float limit = steepest_slope(relief);
    return free * limit / std::sqrt(free * free + limit * limit);
  }
  static float steepest_slope(float relief) { return 0.03F + 0.72F * relief; }
  /// Returns the sum of the typical heights of the hillsides that all levels after this one add.
  [[nodiscard]] float rise_after(int level, float relief) const { return look_up(rises_after_[level], relief); }
  /// Returns about how much those levels raise the mean height.
  [[nodiscard]] float mean_rise_after(int level, float relief) const { return look_up(mean_rises_[level], relief); }

 private:
  class Builder;
  static constexpr int relief_steps = 32;
  using ByRelief = std::array<float, relief_steps + 2>;

  static float look_up(const ByRelief& table, float relief) {
    const float steps = relief * relief_steps;
    const auto k = static_cast<int>(steps);
    return table[k] + (table[k + 1] - table[k]) * (steps - static_cast<float>(k));
  }

  Lattice lattice_;
  double unit_;
  float sea_;
  std::vector<Level> levels_;
  std::vector<ByRelief> rises_after_;
  std::vector<ByRelief> mean_rises_;
  std::vector<Node> nodes_;
  Range heights_ = Range::none();
  std::vector<std::shared_ptr<const Landform>> landforms_;
  int landform_level_ = -1;
  std::unordered_map<Address, Node, AddressHash> replaced_;
};

}  // namespace stillpoint::engine::drainage
