#include "graphics/gl/shadow_maps.h"

#include <algorithm>

#include "base/space/rotation.h"

namespace stillpoint::engine::render {
namespace {

constexpr double ratio = 5.0;
constexpr double min_half_width = 5.0;
/// A cascade's center is this fraction of its half width ahead of the eye.
constexpr double lead = 0.8;

}  // namespace

glm::mat4 ShadowCascade::projection() const {
  const auto row = [&](int axis) { return glm::dvec4(body_from_light[axis], -center[axis]) / half_width; };
  constexpr glm::dvec4 one{0.0, 0.0, 0.0, 1.0};
  return glm::transpose(glm::dmat4(row(0), row(1), (row(2) + one) / 2.0, one));
}

bool ShadowCascade::may_be_shadowed_by(const glm::dvec3& offset, double radius) const {
  const glm::dvec3 at = offset * body_from_light - center;
  return std::max({std::abs(at.x), std::abs(at.y), -at.z}) < half_width + radius;
}

int shadow_side(const Lens& lens) { return std::clamp((lens.height + 127) / 128 * 256, 512, 3072); }

std::vector<ShadowCascade> fit_cascades(const DrawList& list) {
  const Eye& eye = list.eye;
  Range distances = Range::none();
  for (const DrawnPatch& patch : list.terrain.patches) distances.include(patch.box.distance_to(eye.position));
  if (list.terrain.bintree) {
    for (const BintreeMesh::Vertex& vertex : list.terrain.bintree->vertices)
      distances.include(0.9 * glm::length(vertex.position - eye.position));
  }
  // From this far away, the ground's shadows are smaller than a texel.
  if (distances.low > 4.0 * list.body.shape.radius()) distances = Range::none();
  for (const InstanceBatch& batch : list.batches) {
    if (batch.in_view) distances.include({batch.nearest, glm::length(batch.anchor) + batch.radius});
  }

  const glm::dmat3 axes = axes_around(list.sun);
  std::vector<ShadowCascade> cascades;
  for (double half_width = min_half_width; distances.span() >= 0.0 && std::ssize(cascades) < max_cascades;
       half_width *= ratio) {
    if ((1.0 + lead) * half_width < 1.1 * distances.low) continue;
    const double texel = 2.0 * half_width / shadow_side(eye.lens);
    // The texel grid is anchored at a nearby point. If it were anchored at the body's center, the sun's movement would
    // sweep the texels across the ground.
    const auto grid = static_cast<std::int64_t>(std::min(64.0 * half_width, 1e12) * Position::units_per_meter);
    const glm::dvec3 from_corner =
        (Position{eye.position.x % grid, eye.position.y % grid, eye.position.z % grid} - Position{}) * axes;
    const glm::dvec3 ahead = -eye.body_from_eye[2] * (lead * half_width) * axes;
    cascades.push_back({axes, glm::round((from_corner + ahead) / texel) * texel - from_corner, half_width, texel});
    if (half_width > distances.high) break;
  }
  return cascades;
}

ShadowMaps::ShadowMaps(int side)
    : side_(side),
      texture_(make_texture(GL_TEXTURE_2D_ARRAY, GL_DEPTH_COMPONENT16, {side, side, max_cascades}, GL_LINEAR)) {
  glTextureParameteri(texture(), GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
  glTextureParameteri(texture(), GL_TEXTURE_COMPARE_FUNC, GL_GEQUAL);
  glNamedFramebufferReadBuffer(framebuffer_.name(), GL_NONE);
}

void ShadowMaps::draw(const Lens& lens, std::span<const ShadowCascade> cascades,
                      const std::function<void(const ShadowCascade&)>& draw_casters) {
  if (cascades.empty()) return;
  if (shadow_side(lens) != side_) *this = ShadowMaps(shadow_side(lens));
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
  glViewport(0, 0, side_, side_);
  glEnable(GL_DEPTH_TEST);
  // Depth clamping flattens casters between the sun and a cascade onto the cascade's face.
  glEnable(GL_DEPTH_CLAMP);
  for (int layer = 0; layer < std::ssize(cascades); ++layer) {
    glNamedFramebufferTextureLayer(framebuffer_.name(), GL_DEPTH_ATTACHMENT, texture(), 0, layer);
    glClear(GL_DEPTH_BUFFER_BIT);
    draw_casters(cascades[layer]);
  }
  glDisable(GL_DEPTH_CLAMP);
}

}  // namespace stillpoint::engine::render
