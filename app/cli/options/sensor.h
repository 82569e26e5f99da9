#pragma once

#include "cli/options/camera.h"
#include "graphics/cpu/ray_caster.h"

namespace stillpoint::engine::app {

/// The options that make `render` a calibrated camera with labeled outputs.
struct SensorOptions {
  /// Returns an option that was given and that only the ray caster can honor, or null.
  [[nodiscard]] const OptionBase* needing_ray_caster() const;
  [[nodiscard]] bool prefers_ray_caster() const { return needing_ray_caster() != nullptr || labels || ids || normals; }
  /// Returns the channels for the color, these options' outputs, and the depth if that is wanted.
  [[nodiscard]] Channels channels(bool depth) const;
  /// Gives a camera the calibration of --intrinsics and --distortion, if either was given.
  void calibrate(Camera& camera) const;

  Parser parser;
  Text labels{parser, "--labels", "FILE.png",
              "Each pixel's class: 0 nothing, 1 ground, 2 water, 3 object, 4 rock, 5 conifer, 6 broadleaf, 7 bush, and "
              "from 8 the other kinds of scatter"};
  Text ids{parser, "--ids", "FILE.npy", "The id of the rock, plant or object in each pixel"};
  Text normals{parser, "--normals", "FILE.pfm", "Normals, as east, north and up at the site"};
  Text radiance{parser, "--radiance", "FILE.pfm", "Linear radiance, where 1 is white that faces the sun"};
  Text json{parser, "--json", "FILE.json",
            "The intrinsics, the pose and the sun (default with --poses: beside each picture)"};
  Option<double> exposure{parser, "--exposure", "FACTOR", number(4.0, 0.0, 1e12),
                          "Make the picture the radiance times this, with no artistic light"};
  Option<glm::dvec4> intrinsics{parser, "--intrinsics", "FX,FY,CX,CY", numbers,
                                "In pixels, as OpenCV has them; replaces --fov"};
  Text distortion{parser, "--distortion", "K1,K2,P1,P2,...", "4, 5, 8, 12 or 14 of OpenCV's coefficients"};
  Flag sea{parser, "--sea", "Depth stops at water (default with --labels, --ids or --normals)"};
  Flag no_sea{parser, "--no-sea", "Depth, labels and normals are those of the bed under any water"};
};

/// Returns the JSON text that describes how a picture was taken. `sun` is in the body's frame.
std::string describe_camera(const World& world, const Camera& camera, const SiteFrame& site, const glm::dvec3& sun);
/// Whether a file that begins with these bytes holds such a description.
bool is_camera_description(std::string_view start);

}  // namespace stillpoint::engine::app
