#include <algorithm>

#include "api/ground/state.h"
#include "base/checks.h"
#include "base/find_named.h"
#include "base/interrupts.h"
#include "base/space/attitude.h"
#include "ground/mesh/collision_mesh.h"
#include "ground/noise/lanes.h"
#include "ground/query/signals.h"
#include "ground/query/site_batch.h"
#include "ground/scatter/scatter_search.h"
#include "ground/water/rivers.h"
#include "ground/water/water.h"

namespace stillpoint {
namespace {

/// Converts a batch's coordinates to sites. Throws `Error` unless the batch has as many results as places, and
/// `Pending` if a client lacks edits within `radius` meters of a site.
std::vector<engine::Site> checked_sites(const GroundState& state, std::span<const Coordinates> places,
                                        std::size_t result_count, double radius = 0.0) {
  check_batch(places.size(), result_count);
  std::vector<engine::Site> sites(places.size());
  find_sites(state.body.ground.shape(), state.body.ground.simd(), places, sites);
  state.require_edits(sites, radius);
  return sites;
}

glm::dmat3 local_axes(const engine::Shape& shape, const Coordinates& where) {
  // This validates the coordinates.
  std::ignore = shape.site(where);
  return shape.body_from_local(where);
}

engine::Region engine_region(const engine::Shape& shape, const Region& region) {
  if (const auto* square = std::get_if<Square>(&region))
    return engine::Region::square(shape, square->center, square->extent);
  const auto& bounds = std::get<Bounds>(region);
  return engine::Region::box(shape, bounds.west, bounds.south, bounds.east, bounds.north);
}

}  // namespace

double Ground::height(const Coordinates& where) const {
  const engine::Ground& ground = state_->body.ground;
  const engine::Site site = ground.shape().site(where);
  state_->require_edits({&site, 1});
  return ground.height(site);
}

void Ground::heights(std::span<const Coordinates> places, std::span<double> heights) const {
  check_batch(places.size(), heights.size());
  // The sites of one part stay in the cache, and a batch of any size needs no more memory.
  constexpr std::size_t part_size = 16 * engine::noise::block_size;
  for (std::size_t start = 0; start < places.size(); start += part_size) {
    if (start > 0) engine::check_interrupt();
    const std::size_t count = std::min(part_size, places.size() - start);
    state_->body.ground.heights(checked_sites(*state_, places.subspan(start, count), count),
                                heights.subspan(start, count));
  }
}

Vec3 Ground::normal(const Coordinates& where, double scale) const {
  Vec3 result;
  normals({&where, 1}, scale, {&result, 1});
  return result;
}

void Ground::normals(std::span<const Coordinates> places, double scale, std::span<Vec3> normals) const {
  const engine::Ground& ground = state_->body.ground;
  engine::check_range("the scale", scale, 0.001, ground.shape().radius());
  std::vector<glm::dvec3> found(places.size());
  ground.normals(checked_sites(*state_, places, normals.size(), scale), scale, found);
  std::ranges::transform(found, normals.begin(), [](const glm::dvec3& normal) { return to_public(normal); });
}

Surface Ground::surface(const Coordinates& where) const {
  Surface result;
  surfaces({&where, 1}, {&result, 1});
  return result;
}

void Ground::surfaces(std::span<const Coordinates> places, std::span<Surface> surfaces) const {
  std::vector<engine::Surface> found(places.size());
  state_->body.ground.surfaces(checked_sites(*state_, places, surfaces.size()), found);
  std::ranges::transform(found, surfaces.begin(), [](const engine::Surface& surface) {
    return Surface{surface.type, {surface.color.r, surface.color.g, surface.color.b}};
  });
}

std::vector<MaterialInfo> Ground::materials() const {
  std::vector<MaterialInfo> all;
  for (const engine::SurfaceMaterial& own : *state_->drawn.definition().materials) {
    all.push_back({own.name, static_cast<SurfaceType>(all.size()), own.pattern, own.friction, own.texture_file,
                   own.normal_file, own.texture_size, own.data});
  }
  return all;
}

SurfaceType Ground::find_material(std::string_view name) const {
  return static_cast<SurfaceType>(engine::find_named(*state_->drawn.definition().materials, name, "material"));
}

std::vector<std::string> Ground::signal_names() const {
  std::vector<std::string> names;
  for (engine::NamedSignal& signal : named_signals(state_->drawn.definition().layers))
    names.push_back(std::move(signal.name));
  return names;
}

double Ground::signal(std::string_view name, const Coordinates& where) const {
  double result = 0.0;
  signals(name, {&where, 1}, {&result, 1});
  return result;
}

void Ground::signals(std::string_view name, std::span<const Coordinates> places, std::span<double> values) const {
  const engine::Ground& ground = state_->body.ground;
  std::ranges::copy(signal_values(ground, signal_named(ground, name), checked_sites(*state_, places, values.size())),
                    values.begin());
}

std::vector<ScatterRuleInfo> Ground::scatter_rules() const {
  std::vector<ScatterRuleInfo> all;
  for (const engine::ScatterRule& rule : state_->drawn.definition().scatter) {
    if (rule.size_class > 0) continue;
    ScatterRuleInfo& info = all.emplace_back(ScatterRuleInfo{
        rule.name, rule.kind, {}, rule.models ? rule.models->unit_height : rule.kind != ScatterKind::rock});
    for (std::size_t k = 0; rule.models && k < rule.models->variants.size(); ++k)
      info.models.push_back(rule.models->variants[k].file);
  }
  return all;
}

Water Ground::water(const Coordinates& where) const {
  Water result;
  waters({&where, 1}, {&result, 1});
  return result;
}

void Ground::waters(std::span<const Coordinates> places, std::span<Water> waters) const {
  const engine::Ground& ground = state_->body.ground;
  std::vector<engine::Water> found(places.size());
  ground.waters(checked_sites(*state_, places, waters.size()), found);
  for (std::size_t k = 0; k < found.size(); ++k) {
    const engine::Water& water = found[k];
    const glm::dvec2 local = local_flow(ground.shape(), places[k], water);
    waters[k] = water.is_wet()
                    ? Water{water.kind, water.level, water.depth(), local.x, local.y, to_public(glm::dvec3(water.flow))}
                    : Water{};
  }
}

std::vector<Reach> Ground::rivers(const Region& region, double min_catchment) const {
  const engine::Ground& ground = state_->body.ground;
  engine::check_range("the least catchment", min_catchment, 0.0, unlimited);
  std::vector<Reach> reaches;
  for (const engine::RiverLine& line : rivers_in(ground, engine_region(ground.shape(), region), min_catchment)) {
    Reach& reach = reaches.emplace_back(Reach{{}, line.width, line.catchment, line.discharge});
    for (const auto& [site, level] : line.points) reach.points.push_back({ground.shape().coordinates(site), level});
  }
  return reaches;
}

std::vector<ScatterInstance> Ground::scatter(const Coordinates& center, double radius, double min_size) const {
  const engine::Ground& ground = state_->body.ground;
  const engine::Shape& shape = ground.shape();
  engine::check_range("the radius", radius, 0.0, unlimited);
  engine::check_range("the least size", min_size, 0.0, unlimited);
  std::vector<ScatterInstance> found;
  const engine::Site site = shape.site(center);
  const std::vector<engine::ScatterInstance> instances = scatter_around(ground, site, radius, {min_size, min_size});
  state_->require_edits({&site, 1}, radius);
  found.reserve(instances.size());
  for (const engine::ScatterInstance& instance : instances) {
    if (instance.size() < min_size) continue;
    const auto [rule, key] = public_key(ground.definition(), instance.rule, instance.slot);
    found.push_back({rule,
                     key,
                     instance.kind,
                     instance.variant,
                     to_public(shape.position({instance.site, instance.height})),
                     to_public(instance.rotation(shape)),
                     to_public(instance.public_scale()),
                     {instance.color.r, instance.color.g, instance.color.b},
                     scatter_id(state_->index, instance.rule, instance.slot)});
  }
  return found;
}

CollisionMesh to_public(engine::RegionMesh grid) {
  CollisionMesh mesh{to_public(grid.origin),
                     to_public(glm::quat_cast(grid.body_from_local)),
                     grid.columns,
                     grid.rows,
                     {},
                     std::move(grid.indices),
                     grid.error};
  mesh.vertices.reserve(3 * grid.vertices.size());
  for (const glm::vec3& vertex : grid.vertices)
    mesh.vertices.insert(mesh.vertices.end(), {vertex.x, vertex.y, vertex.z});
  return mesh;
}

CollisionMesh Ground::collision_mesh(const Region& region, double spacing) const {
  const engine::Ground& ground = state_->body.ground;
  const engine::Region area = engine_region(ground.shape(), region);
  const engine::Site middle = area.site(0.5, 0.5);
  // Every point can be reached along the middle row and then along a column, so it is within about half the width plus
  // half the height of the middle.
  state_->require_edits({&middle, 1}, 0.51 * (area.meters().x + area.meters().y));
  return to_public(engine::collision_mesh(ground, area, spacing));
}

Motion Ground::motion(const Coordinates& where, double altitude, const Attitude& attitude, Above above) const {
  return {{static_cast<int>(state_->index)}, position(where, altitude, above), rotation(where, attitude)};
}

Position Ground::position(const Coordinates& where, double altitude, Above above) const {
  engine::check_range("the altitude", altitude, -1e14, 1e14);
  if (above == Above::surface || above == Above::ground)
    state_->require_edits(std::array{state_->body.ground.shape().site(where)});
  const Above reference = checked_enum("what the altitude is above", above, Above::ground);
  return to_public(state_->body.place(where, altitude, reference).position);
}

Location Ground::locate(const Position& position) const {
  const engine::Shape& shape = state_->body.ground.shape();
  const engine::Location location = shape.locate(to_engine(position));
  return {shape.coordinates(location.site), location.height};
}

Quat Ground::rotation(const Coordinates& where, const Attitude& attitude) const {
  engine::check_length("the attitude", {attitude.heading, attitude.pitch, attitude.roll}, 1e15);
  return to_public(
      glm::quat_cast(local_axes(state_->body.ground.shape(), where) * engine::local_from_object(attitude)));
}

Attitude Ground::attitude(const Coordinates& where, const Quat& rotation) const {
  const glm::dmat3 body_from_object = glm::mat3_cast(engine::check_rotation("the rotation", to_engine(rotation)));
  return engine::attitude_of(glm::transpose(local_axes(state_->body.ground.shape(), where)) * body_from_object);
}

std::uint64_t Ground::hash() const { return state_->body.ground.hash(); }

}  // namespace stillpoint
