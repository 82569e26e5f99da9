#include "world/collision/convex_pair.h"

#include <algorithm>

#include <BulletCollision/CollisionShapes/btConvexInternalShape.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkEpa2.h>
#include <BulletCollision/NarrowPhaseCollision/btPolyhedralContactClipping.h>

#include "world/collision/bullet_vectors.h"

namespace stillpoint::engine {
namespace {

/// A face's normal is used if the separation along it is at most this many meters less than the best.
constexpr double face_preference = 2e-4;

/// A piece's core as a Bullet shape. A piece with sharp edges is shrunk a little, so that pieces that rest on each
/// other have cores that are apart: GJK then finds their normal exactly, and the slower EPA is seldom needed.
class BulletCore : public btConvexInternalShape {
 public:
  explicit BulletCore(const Convex& piece) : core_(piece), inset_(piece.radius) {
    m_shapeType = CUSTOM_CONVEX_SHAPE_TYPE;
    if (piece.radius > 0.0) return;
    inset_ = std::min(0.02, 0.1 * piece.inner_radius());
    if (piece.kind == Convex::Kind::hull) {
      scale_ = 1.0 - inset_ / piece.inner_radius();
    } else {
      core_.half_size -= inset_;
    }
  }

  /// Returns roughly how far the core is inside the piece.
  [[nodiscard]] double inset() const { return inset_; }

  [[nodiscard]] btVector3 localGetSupportingVertexWithoutMargin(const btVector3& direction) const override {
    return to_bullet(core_.center + core_.support(from_bullet(direction)) * scale_);
  }
  void batchedUnitVectorGetSupportingVertexWithoutMargin(const btVector3* directions, btVector3* points,
                                                         int count) const override {
    for (int k = 0; k < count; ++k) points[k] = localGetSupportingVertexWithoutMargin(directions[k]);
  }
  void calculateLocalInertia(btScalar /*mass*/, btVector3& inertia) const override { inertia.setZero(); }
  [[nodiscard]] const char* getName() const override { return "Convex"; }

 private:
  Convex core_;
  double inset_;
  double scale_ = 1.0;
};

/// Finds the normal and a point by GJK or EPA. The separation is left to the caller.
ClosestPoints search_cores(const Convex& first, const Convex& second) {
  const BulletCore own(first);
  const BulletCore other(second);
  const btTransform& unmoved = btTransform::getIdentity();
  const btVector3 guess = to_bullet(first.center - second.center);
  btGjkEpaSolver2::sResults found{};
  const bool apart = btGjkEpaSolver2::Distance(&own, unmoved, &other, unmoved, guess, found) && found.distance > 1e-7;
  const bool solved = apart || btGjkEpaSolver2::Penetration(&own, unmoved, &other, unmoved, guess, found, false);
  const glm::dvec3 normal = from_bullet(found.normal);
  if (solved && glm::length(normal) > 0.5) {
    const glm::dvec3 unit = glm::normalize(normal);
    return {{from_bullet(found.witnesses[1]) + unit * other.inset()}, unit};
  }
  // Both fail where the cores touch exactly, or are too flat to have an overlap with a volume.
  const SurfaceDistance surface = second.gap(first.center);
  return {{first.center - surface.normal * surface.distance}, surface.normal};
}

/// Keeps the part of a point, a segment or a polygon that is behind a plane.
void clip(btVertexArray& points, const glm::dvec3& normal, const glm::dvec3& through) {
  thread_local btVertexArray clipped;
  const double offset = -glm::dot(normal, through) - 1e-9 * glm::length(normal);
  clipped.resize(0);
  if (points.size() == 1 && points[0].dot(to_bullet(normal)) + offset < 0.0) return;
  btPolyhedralContactClipping::clipFace(points, clipped, to_bullet(normal), offset);
  points.resize(0);
  for (int k = 0; k < clipped.size(); ++k) {
    // A segment's clipped end comes out twice.
    if (k == 0 || (clipped[k].distance2(clipped[k - 1]) > 1e-14 && clipped[k].distance2(clipped[0]) > 1e-14))
      points.push_back(clipped[k]);
  }
}

}  // namespace

ClosestPoints closest_points(const Convex& first, const Convex& second) {
  if (first.is_sphere()) {
    const SurfaceDistance surface = second.gap(first.center);
    return {{first.center - surface.normal * surface.distance, surface.distance - first.radius}, surface.normal};
  }
  if (second.is_sphere()) {
    const SurfaceDistance surface = first.gap(second.center);
    return {{second.center - surface.normal * second.radius, surface.distance - second.radius}, -surface.normal};
  }
  ClosestPoints closest = search_cores(first, second);
  closest.separation = separation_along(first, second, closest.normal);
  double needed = closest.separation - face_preference;
  for (const glm::dvec3& normal : {second.face_normal(closest.normal), -first.face_normal(-closest.normal)}) {
    if (normal == glm::dvec3(0.0)) continue;
    const double separation = separation_along(first, second, normal);
    if (separation < needed) continue;
    closest.normal = normal;
    closest.separation = separation;
    needed = separation + face_preference;
  }
  return closest;
}

void clip_features(const Convex& first, const Convex& second, const glm::dvec3& normal, double max_separation,
                   std::vector<PairPoint>& points) {
  // NOLINTBEGIN(*-member-init): `feature` fills them.
  Convex::Feature own;
  Convex::Feature other;
  // NOLINTEND(*-member-init)
  first.feature(-normal, own);
  second.feature(normal, other);
  // The incident feature is clipped to the reference, which is the face that is more nearly across the normal.
  const bool on_second =
      glm::dot(other.normal, normal) + 1e-6 * other.count >= -glm::dot(own.normal, normal) + 1e-6 * own.count;
  const Convex::Feature& reference = on_second ? other : own;
  const Convex::Feature& incident = on_second ? own : other;
  if (reference.count < 2) return;

  thread_local btVertexArray polygon;
  polygon.resize(0);
  for (int k = 0; k < incident.count; ++k) polygon.push_back(to_bullet(incident.points[k]));
  const glm::dvec3& start = reference.points[0];
  const glm::dvec3 edge = reference.points[1] - start;
  glm::dvec3 plane = reference.normal;
  if (reference.count == 2) {
    const glm::dvec3 along = incident.points[incident.count - 1] - incident.points[0];
    if (!(glm::length(glm::cross(edge, along)) < 0.05 * glm::length(edge) * glm::length(along))) return;
    clip(polygon, -edge, start);
    clip(polygon, edge, start + edge);
    plane = normal - edge * (glm::dot(normal, edge) / glm::dot(edge, edge));
  } else {
    const double winding = glm::dot(glm::cross(edge, reference.points[2] - start), normal) < 0.0 ? -1.0 : 1.0;
    for (int k = 0; k < reference.count; ++k) {
      const glm::dvec3& corner = reference.points[k];
      clip(polygon, glm::cross(reference.points[(k + 1) % reference.count] - corner, normal) * winding, corner);
    }
  }
  const double slant = glm::dot(plane, normal);
  if (std::abs(slant) < 0.5) return;
  for (int k = 0; k < polygon.size(); ++k) {
    const glm::dvec3 point = from_bullet(polygon[k]);
    const double above = glm::dot(point - start, plane) / slant;
    const double separation = (on_second ? above : -above) - first.radius - second.radius;
    if (separation <= max_separation)
      points.push_back({point + normal * (second.radius - (on_second ? above : 0.0)), separation});
  }
}

}  // namespace stillpoint::engine
