#include "graphics/gl/cascades.h"

#include <algorithm>

#include "base/space/rotation.h"

namespace stillpoint::engine::render {
namespace {

constexpr double ratio = 5.0;
constexpr double least_half = 5.0;
/// Of a cascade's half width: how far its center is ahead of the eye.
constexpr double lead = 0.8;

}  // namespace

glm::mat4 Cascade::projection() const {
  const auto row = [&](int axis) { return glm::dvec4(body_from_light[axis], -center[axis]) / half; };
  constexpr glm::dvec4 one{0.0, 0.0, 0.0, 1.0};
  return glm::transpose(glm::dmat4(row(0), row(1), (row(2) + one) / 2.0, one));
}

bool Cascade::takes(const glm::dvec3& offset, double radius) const {
  const glm::dvec3 at = offset * body_from_light - center;
  return std::max({std::abs(at.x), std::abs(at.y), -at.z}) < half + radius;
}

int shadow_side(const Lens& lens) { return std::clamp((lens.height + 127) / 128 * 256, 512, 3072); }

std::vector<Cascade> fit_cascades(const DrawList& list) {
  const Eye& eye = list.eye;
  Range reach = Range::none();
  for (const DrawnPatch& patch : list.terrain.patches) reach.include(patch.box.distance_to(eye.position));
  if (list.terrain.bintree) {
    for (const BintreeMesh::Vertex& vertex : list.terrain.bintree->vertices)
      reach.include(0.9 * glm::length(vertex.position - eye.position));
  }
  // From this far, the ground's shadows are under a texel.
  if (reach.low > 4.0 * list.setting.shape.radius()) reach = Range::none();
  for (const Batch& batch : list.batches) {
    if (batch.in_view) reach.include({batch.nearest, glm::length(batch.anchor) + batch.radius});
  }

  const glm::dmat3 axes = axes_around(list.sun);
  std::vector<Cascade> cascades;
  for (double half = least_half; reach.span() >= 0.0 && std::ssize(cascades) < max_cascades; half *= ratio) {
    if ((1.0 + lead) * half < 1.1 * reach.low) continue;
    const double texel = 2.0 * half / shadow_side(eye.lens);
    // Texels are counted from a corner nearby: about the body's center, the sun's turning would sweep them past.
    const auto grid = static_cast<std::int64_t>(std::min(64.0 * half, 1e12) * Position::units_per_meter);
    const glm::dvec3 from_corner =
        (Position{eye.position.x % grid, eye.position.y % grid, eye.position.z % grid} - Position{}) * axes;
    const glm::dvec3 ahead = -eye.body_from_eye[2] * (lead * half) * axes;
    cascades.push_back({axes, glm::round((from_corner + ahead) / texel) * texel - from_corner, half, texel});
    if (half > reach.high) break;
  }
  return cascades;
}

}  // namespace stillpoint::engine::render
