#pragma once

#include <memory>

#include "ground/drainage/box_spline.h"
#include "ground/drainage/reach.h"
#include "ground/drainage/refinement.h"
#include "ground/layers/bounds.h"
#include "ground/water/inland_water.h"

// The ground of a drainage network at any site: a smooth surface through its nodes, with the beds of its rivers and
// lakes cut into it.
namespace stillpoint::engine::drainage {

/// The water's level stays as it is for this many full-size meters past a river's bank, and then sinks.
inline constexpr float bank_margin = 1.0F;
/// Noise makes a bank ragged, up to this distance on either side of it.
inline constexpr float ragged_range = 12.0F;

/// The network's ground and water at a site, in meters on the body.
struct ValleySample {
  double height = 0.0;
  double above_water = 0.0;  ///< The height above the river, lake or sea that the site drains to.
  double mark = 0.0;         ///< 1 in a river or a lake, and 0 from `bank_range` away.
  glm::dvec3 slope{0.0};     ///< The gradient of the smooth surface alone.
  InlandWater water;
};

/// Bounds on a `ValleySample` between the samples of an area.
struct ValleyBounds {
  terrain::ErrorBound height;
  double mark = 0.0;
  double slope = 0.0;
};

/// Evaluates a network on one thread. No result depends on what was asked before.
class Valleys {
 public:
  Valleys(std::shared_ptr<const Network> network, Simd simd);

  /// Leaves out what samples `spacing` meters apart cannot show. The slope and the flow are zero unless they are
  /// wanted.
  void sample(const Site& site, double spacing, bool wants_slope, bool wants_flow, ValleySample& result);

  /// Bounds the ground within `area_radius` of a site, where no point is more than `radius` from a sample.
  /// docs/layer-kinds.md, "Drainage", has the formulas.
  ValleyBounds bound(const Site& site, double area_radius, double radius, double spacing);

  /// Returns the reach that starts at a node of the rivers' level. It is valid until the next call.
  const Reach& reach(const Address& from);
  NodeCache& nodes() { return nodes_; }

 private:
  using StencilNodes = std::array<const Node*, stencil.size()>;

  /// A triangle of a level. It is the mirror image of the one in `stencil` if `sign` is -1.
  struct Triangle {
    int level = -1;
    Address origin;
    int sign = 1;

    [[nodiscard]] Address node(int k) const { return {origin.face, origin.at + stencil[k] * Hex{sign, 0}}; }
    friend bool operator==(const Triangle&, const Triangle&) = default;
  };
  struct Place {
    Triangle triangle;
    glm::dvec2 within;
  };
  /// A channel near a triangle. Its start is in steps from the triangle's origin.
  struct Channel {
    Address from;
    glm::vec2 start;
    glm::vec2 heading;
    float size;  ///< For a reach, a bound on its deviation. On a coarse level, half the width of the river.
  };
  struct Channels {
    Triangle triangle;
    std::array<Channel, stencil.size()> list;
    int count = 0;
  };
  /// The surface over a triangle.
  struct Surface {
    Triangle triangle;
    BoxSpline height;
    std::array<float, 3> bases{};
    bool has_lake = false;
    double lake_level = 0.0;
    BoxSpline lake_share;
    BoxSpline lake_depth;
    BoxSpline other_levels;  ///< The weighted differences of other lakes' levels from `lake_level`.
  };
  /// The reaches around a point, taken together.
  struct Banks {
    double cone = HUGE_VAL;      ///< The lowest of the slopes that rise from them.
    double wet_cone = HUGE_VAL;  ///< The same for the wet ones.
    float from_bank = HUGE_VALF;
    float from_wet_bank = HUGE_VALF;
    float bed = 0.0F;  ///< The depth of the bed.
    float half_width = 0.0F;
    glm::vec2 flow{0.0F};
    float flow_weight = 0.0F;
  };

  [[nodiscard]] int level_for(double spacing) const;
  [[nodiscard]] Place place(const Lattice::Point& point, int level) const;
  [[nodiscard]] StencilNodes stencil_nodes(const Triangle& triangle);
  const Surface& surface(const Triangle& triangle);
  /// `margin` widens the search beyond `bank_range`.
  Banks find_banks(const Site& site, const Lattice::Point& point, float margin, bool wants_flow);
  void add_lake(const Place& at, double smooth, ValleySample& result, double& excavation) const;
  void add_rivers(const Site& site, const Lattice::Point& point, float spacing, bool wants_flow, ValleySample& result,
                  double& excavation);
  void add_distant_rivers(const Place& at, float spacing, ValleySample& result);
  glm::dvec3 slope_at(const Site& site, const Lattice::Point& point, const Place& at);

  std::shared_ptr<const Network> network_;
  const Lattice& lattice_;
  Simd simd_;
  NodeCache nodes_;
  int face_ = 0;
  Node corner_;  ///< Stands in for the nodes at a corner of the icosahedron.
  Surface surface_;
  Channels reaches_near_;
  Channels rivers_near_;
  std::vector<std::pair<Address, Reach>> reaches_;
};

}  // namespace stillpoint::engine::drainage
