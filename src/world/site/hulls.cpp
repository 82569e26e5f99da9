#include "world/site/hulls.h"

#include "base/errors.h"
#include "base/interrupts.h"
#include "base/space/trigonometry.h"
#include "ground/models/scatter_models.h"
#include "ground/scatter/scatter_search.h"
#include "world/collision/convex_hull.h"

namespace stillpoint::engine {
namespace {

/// A hull follows its rock to within about this many steps of the grid.
constexpr double hull_tolerance = 1.0 / 25;
/// By default, a rock that is shorter than this many steps gets no hull.
constexpr double least_hull_size = 1.0 / 4;
/// The time that MuJoCo takes to load a model grows with the square of its shapes, and is a few seconds for this many.
constexpr std::size_t default_rock_hulls = 4000;
constexpr std::size_t max_instances = 250000;

/// Returns directions that are spread evenly over the sphere, on Fibonacci's spiral.
std::vector<glm::dvec3> spread_directions(int count) {
  std::vector<glm::dvec3> directions;
  for (int k = 0; k < count; ++k) {
    const double z = 1.0 - (2.0 * k + 1.0) / count;
    const SinCos turn = sin_cos(137.50776 * k);
    directions.emplace_back(glm::dvec2(turn.cos, turn.sin) * std::sqrt(1.0 - z * z), z);
  }
  return directions;
}

/// Makes the points whose hulls stand for instances, on each instance's own axes.
class HullPoints {
 public:
  explicit HullPoints(double tolerance) : tolerance_(tolerance) {}

  /// A rock is some of its model's outermost vertices, and a plant is its collision shapes.
  std::vector<std::vector<glm::dvec3>> of(const ScatterInstance& instance) {
    std::vector<std::vector<glm::dvec3>> parts;
    if (instance.kind == ScatterKind::rock) {
      // This many edges keep a polygon within the tolerance of a circle.
      const int edges = std::clamp(static_cast<int>(pi * std::sqrt(instance.scale.x / 2 / tolerance_) + 1.0), 6, 48);
      for (glm::dvec3& point : parts.emplace_back(outermost(instance.variant, edges))) point *= instance.scale;
      return parts;
    }
    for (const auto& [solid, center] : instance.solids()) {
      for (glm::dvec3& point : parts.emplace_back(spread_directions(32)))
        point = glm::sign(point) * solid.half_size + point * solid.radius + center;
    }
    return parts;
  }

 private:
  /// Returns enough of a rock model's vertices for a hull that has this many edges around it.
  const std::vector<glm::dvec3>& outermost(int variant, int edges) {
    std::vector<glm::dvec3>& points = outermost_[{variant, edges}];
    if (!points.empty()) return points;
    const std::vector<ModelVertex>& vertices = scatter_model(ScatterKind::rock, variant)->parts.front().vertices;
    for (const glm::dvec3& direction : spread_directions(edges * edges)) {
      const auto reach = [&](const ModelVertex& vertex) { return glm::dot(glm::dvec3(vertex.position), direction); };
      const glm::dvec3 point = std::ranges::max_element(vertices, {}, reach)->position;
      if (std::ranges::find(points, point) == points.end()) points.push_back(point);
    }
    return points;
  }

  double tolerance_;
  std::map<std::pair<int, int>, std::vector<glm::dvec3>> outermost_;
};

/// Returns the plants of a rectangle, and then its rocks from the largest down.
std::vector<ScatterInstance> instances_in(const SiteGround& site, const SiteGrid& grid, double min_size,
                                          bool touching) {
  const EastNorth size = grid_size(grid);
  const double margin = touching ? largest_scatter(site.ground.definition()) : 0.0;
  const auto [center, radius] = site.disc_around(grid_center(grid), std::hypot(size.east, size.north) / 2 + margin);
  std::vector<ScatterInstance> instances = scatter_around(site.ground, center, radius, {0.999 * min_size});
  std::erase_if(instances, [&](const ScatterInstance& instance) {
    const Vec3 point = site.point_of({instance.site, instance.height});
    const double reach = touching ? instance.drawn_radius() : 0.0;
    const auto outside = [&](double offset, double side) { return offset < -reach || offset >= side + reach; };
    return outside(point.x - grid.corner.east, size.east) || outside(point.y - grid.corner.north, size.north);
  });
  std::ranges::stable_sort(instances, std::greater(), [](const ScatterInstance& instance) {
    return std::pair(instance.kind != ScatterKind::rock, instance.size());
  });
  return instances;
}

}  // namespace

HullSet make_hulls(const SiteGround& site, const SiteGrid& grid, std::optional<double> min_size, HullOwner owner) {
  HullSet set{.min_size = static_cast<float>(min_size.value_or(least_hull_size * grid.spacing))};
  std::vector<ScatterInstance> instances = instances_in(site, grid, set.min_size, owner == HullOwner::whole);
  const auto rocks = static_cast<std::size_t>(std::ranges::count(instances, ScatterKind::rock, &ScatterInstance::kind));
  if (!min_size && owner == HullOwner::whole && rocks > default_rock_hulls) {
    const ScatterInstance& first_left_out = instances[instances.size() - rocks + default_rock_hulls];
    set.min_size = std::max(set.min_size, std::nextafter(static_cast<float>(first_left_out.size()), HUGE_VALF));
  }
  std::erase_if(instances, [&](const ScatterInstance& instance) {
    return instance.kind == ScatterKind::rock && static_cast<float>(instance.size()) < set.min_size;
  });
  if (instances.size() > max_instances) {
    throw_error(
        "{} rocks and plants would get hulls, past the limit of {}: give a smaller extent or a larger least size, or "
        "bake the rocks",
        instances.size(), max_instances);
  }

  const Shape& body = site.ground.shape();
  HullPoints hull_points(hull_tolerance * grid.spacing);
  for (const ScatterInstance& instance : instances) {
    check_interrupt();
    const glm::dmat3 site_from_instance =
        glm::transpose(site.frame.body_from_site) * glm::mat3_cast(instance.rotation(body));
    for (const std::vector<glm::dvec3>& points : hull_points.of(instance)) {
      std::vector<glm::vec3> offsets;
      offsets.reserve(points.size());
      for (const glm::dvec3& point : points) offsets.emplace_back(site_from_instance * point);
      ModelPart part = convex_hull(offsets);
      Hull& hull = set.hulls.emplace_back(Hull{scatter_id(site.body, instance.rule, instance.slot),
                                               site.point_of({instance.site, instance.height}),
                                               {},
                                               std::move(part.levels.front()),
                                               {instance.color.r, instance.color.g, instance.color.b}});
      for (const ModelVertex& vertex : part.vertices)
        hull.vertices.insert(hull.vertices.end(), {vertex.position.x, vertex.position.y, vertex.position.z});
    }
  }
  return set;
}

}  // namespace stillpoint::engine
