#include "api/ground/host_space.h"
#include "api/ground/state.h"
#include "ground/drawing/detail_textures.h"

namespace stillpoint {
namespace {

namespace optics {
using glm::vec3;
#include "ground/drawing/shaders/water_optics.glsl"
}  // namespace optics

static_assert(detail_texels == engine::detail_side);
static_assert(static_cast<int>(DetailTexture::waves) == static_cast<int>(engine::Detail::waves));

}  // namespace

Appearance Ground::appearance() const {
  const engine::Appearance& own = state_->body.appearance;
  Appearance result{.sea = {to_floats(own.sea_color), to_floats(optics::sea_extinction)},
                    .fresh_water = {to_floats(glm::pow(optics::fresh_color, glm::vec3(1.0F / 2.2F))),
                                    to_floats(optics::fresh_extinction)},
                    .regolith = own.regolith,
                    .exposure = own.exposure};
  if (const auto& air = own.atmosphere) {
    result.air = {to_public(air->rayleigh),   air->scale_height, air->haze,   air->haze_height,
                  to_floats(air->haze_color), air->ozone,        air->density};
  }
  if (const auto& clouds = own.clouds)
    result.clouds = {clouds->cover, clouds->base, clouds->depth, clouds->wind, to_floats(clouds->color)};
  return result;
}

std::vector<std::uint8_t> detail_texture(DetailTexture texture) {
  const std::vector<engine::Texel> texels =
      make_detail_texture(checked_enum("the detail texture", texture, engine::Detail::waves)).front();
  const std::uint8_t* const first = &texels.front().x;
  return {first, first + 4 * texels.size()};
}

}  // namespace stillpoint
