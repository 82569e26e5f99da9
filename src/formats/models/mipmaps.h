#pragma once

#include <compare>

#include "ground/models/model.h"

namespace stillpoint::engine {

/// How an image's texels are averaged. Uses of one image that have equal rules can share their mipmaps.
struct MipmapRule {
  bool srgb = false;
  /// Whether colors are weighted by their alpha, so that the color of invisible texels does not bleed into visible
  /// ones.
  bool alpha_weighted = false;
  /// For a cut-out, this is the lowest alpha of a solid texel, and otherwise it is zero. The mipmaps' alpha is then the
  /// coverage, which is the fraction of texels that are solid. A mean alpha would fall to one side of the cutoff, and a
  /// distant fence would vanish or become a wall.
  int min_solid_alpha = 0;

  auto operator<=>(const MipmapRule&) const = default;
};

MipmapRule mipmap_rule(const Material& material, Material::Slot slot);

/// Returns the mip chain without the image itself. Each level is half as wide and high as the one before, down to one
/// texel.
std::vector<Image> build_mipmaps(const Image& image, const MipmapRule& rule);

}  // namespace stillpoint::engine
