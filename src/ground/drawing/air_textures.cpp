#include "ground/drawing/air_textures.h"

#include "ground/drawing/half_floats.h"

namespace stillpoint::engine {
namespace {

/// In real time, a new table takes this long.
constexpr double table_seconds = 0.2;
constexpr TextureInfo radiance_texture{"radiance_lut",    TextureShape::volume, TextureFormat::rgba16f,
                                       AerialLut::slices, AerialLut::columns,   AerialLut::rows};
constexpr TextureInfo optical_depth_texture{"optical_depth_lut", TextureShape::plane, TextureFormat::rgba16f,
                                            AerialLut::slices, AerialLut::rows};

template <class Color>
void fill_halves(const TextureInfo& texture, const std::vector<Color>& colors, TextureChanges& changes) {
  std::vector<std::uint16_t> halves(4 * colors.size());
  for (std::size_t k = 0; k < colors.size(); ++k) {
    for (int channel = 0; channel < 3; ++channel) halves[4 * k + channel] = to_half(colors[k][channel]);
  }
  changes.fill(texture, changes.keep(std::move(halves)));
}

void create_light_texture(const char* name, const LightLut& table, TextureChanges& changes) {
  changes.created.push_back({name, TextureShape::plane, TextureFormat::rgba16f, table.columns, table.rows});
  fill_halves(changes.created.back(), table.values, changes);
}

}  // namespace

bool AirTextures::update(const BodyView& view, std::optional<double> seconds, TextureChanges& changes) {
  if (!computed_for_) {
    create_light_texture("transmittance_lut", luts_.transmittance, changes);
    create_light_texture("skylight_lut", luts_.skylight, changes);
    changes.created.push_back(radiance_texture);
    changes.created.push_back(optical_depth_texture);
  }
  // Without an atmosphere the tables are almost zero from any position, so they never need recomputing.
  const SphericalEye eye(view);
  const glm::dvec2 wanted =
      view.body.appearance.atmosphere ? glm::dvec2(eye.height, glm::dot(view.sun, eye.up)) : glm::dvec2(0.0);
  const double mismatch = computed_for_ ? AerialLut::mismatch(luts_.atmosphere, *computed_for_, wanted) : HUGE_VAL;
  const bool at_once = !seconds || mismatch > AerialLut::jump_mismatch;
  const bool starts = at_once ? mismatch > 0.0 : mismatch > 1.0 && !next_;
  if (starts) {
    computed_for_ = wanted;
    next_.emplace(luts_, wanted.x, wanted.y, 0);
  }
  if (!next_) return true;
  const double share = at_once ? 1.0 : std::min(seconds.value_or(0.0) / table_seconds, 1.0);
  if (!next_->add_rows(luts_, std::max(static_cast<int>(share * AerialLut::rows), 1))) return false;
  fill_halves(radiance_texture, next_->radiance, changes);
  fill_halves(optical_depth_texture, next_->optical_depth, changes);
  next_.reset();
  return starts || mismatch <= 1.0;
}

}  // namespace stillpoint::engine
