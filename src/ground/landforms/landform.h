#pragma once

#include <memory>
#include <vector>

#include "ground/definition.h"
#include "ground/landforms/map_rectangle.h"

namespace stillpoint::engine {

/// A gray picture whose samples go from 0 to 65,535. The top row comes first.
struct GrayImage {
  int width = 0;
  int height = 0;
  std::vector<std::uint16_t> samples;
};

/// Relief that a world file puts at one place, such as a volcano or a canyon. It is a height to add to the ground,
/// which is zero outside a bounded region. It is immutable.
class Landform {
 public:
  struct Sample {
    double height = 0.0;
    double mark = 0.0;  ///< It is 1 over most of the landform, and falls to 0 at its edge.
  };
  /// The largest change of a sample's two numbers for each meter.
  struct Steepness {
    double height = 0.0;
    double mark = 0.0;
  };

  virtual ~Landform() = default;

  [[nodiscard]] virtual Sample at(const Site& site) const = 0;
  /// Returns whether the landform may come within `radius` meters of a site.
  [[nodiscard]] virtual bool is_near(const Site& site, double radius) const = 0;
  /// Returns bounds that hold within `radius` meters of a site.
  [[nodiscard]] virtual Steepness steepness(const Site& site, double radius) const = 0;

  std::vector<Site> spine;   ///< The landform's center, or the points of its path.
  double reach = 0.0;        ///< It ends within this distance of that center or path.
  double detail = 0.0;       ///< About the width of its smallest features.
  Range heights;             ///< Holds zero, and every height.
  std::uint64_t digest = 0;  ///< Stands for all of the above and for the shape, in the ground hash.
};

/// Makes a landform whose height depends on the distance from a place or a path. `profile` maps that distance to the
/// height, and ends at a height of zero. `irregularity`, from 0 to 1, is how much noise bends the outline.
std::shared_ptr<const Landform> profiled_landform(const Shape& shape, const std::vector<Site>& path,
                                                  std::vector<Knot> profile, double irregularity, std::uint64_t seed);

struct StampOptions {
  Coordinates center;
  double extent = 0.0;  ///< The length of the picture's longer side.
  double heading = 0.0;
  double amplitude = 0.0;  ///< How much higher white is than black.
  double offset = 0.0;     ///< The height of black.
  double falloff = 0.0;    ///< The width of the border in which the stamp fades out.
};
/// Makes a landform from a heightmap.
std::shared_ptr<const Landform> stamped_landform(const Shape& shape, std::shared_ptr<const GrayImage> heightmap,
                                                 const StampOptions& options);

}  // namespace stillpoint::engine
