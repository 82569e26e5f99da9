#pragma once

#include <array>
#include <optional>
#include <vector>

#include "stillpoint/types.h"

// The parameters and the textures with which a host can draw a body in its own shaders. None of them affects the
// ground.
namespace stillpoint {

/// Air and haze that thin out exponentially above the datum. These are the world file's `atmosphere` keys.
struct Air {
  Vec3 rayleigh{};                    ///< The scattering of red, green and blue light, per 1,000 km at the datum.
  double scale_height = 0.0;          ///< The meters over which the air thins by a factor of e.
  double haze = 0.0;                  ///< The extinction by haze, per 1,000 km at the datum.
  double haze_height = 0.0;           ///< The scale height of the haze.
  std::array<float, 3> haze_color{};  ///< The fraction of that extinction that is scattered, as sRGB.
  double ozone = 0.0;                 ///< The amount of ozone, relative to Earth's.
  double density = 0.0;               ///< In kg/m^3 at the datum.
};

/// One layer of cloud. These are the world file's `clouds` keys.
struct CloudLayer {
  double cover = 0.0;            ///< The approximate fraction of the sky that is covered, over the whole body.
  double base = 0.0;             ///< The altitude above the sea, or above the datum on a dry body.
  double depth = 0.0;            ///< The distance from the base to the highest tops.
  double wind = 0.0;             ///< The speed of its drift to the east, in m/s.
  std::array<float, 3> color{};  ///< sRGB, from 0 to 1.
};

/// How one kind of water looks.
struct WaterOptics {
  std::array<float, 3> color{};       ///< The color of deep water, as sRGB from 0 to 1.
  std::array<float, 3> extinction{};  ///< The loss of red, green and blue light per meter.
};

struct Appearance {
  std::optional<Air> air{};
  std::optional<CloudLayer> clouds{};
  WaterOptics sea{};
  WaterOptics fresh_water{};  ///< That of rivers and lakes.
  /// Blends the ground's reflectance from Lambert's law at 0 to the Lommel-Seeliger law, which is that of dust, at 1.
  double regolith = 0.0;
  double exposure = 1.0;  ///< A factor on the brightness of pictures.
};

/// The tiling patterns that the built-in renderer adds where the ground's textures run out of detail.
enum class DetailTexture : std::uint8_t { grain, gravel, blades, cracks, tufts, crowns, waves };

/// The width and the height of a detail texture.
inline constexpr int detail_texels = 512;

/// Generates a detail texture, with four bytes per texel: brightness, warmth, and the slopes along and across the rows.
/// Each channel averages 128, so the pattern fades out in its mipmaps. docs/drawing.md says where each one is used.
STILLPOINT_API std::vector<std::uint8_t> detail_texture(DetailTexture texture);

}  // namespace stillpoint
