#include "formats/exports/region_model.h"

#include "base/errors.h"
#include "formats/exports/height_rows.h"
#include "formats/exports/mesh/simplify.h"
#include "formats/exports/tile_model.h"
#include "formats/files/output_file.h"
#include "formats/gltf/glb.h"
#include "ground/mesh/relief_map.h"
#include "ground/models/scatter_models.h"
#include "ground/scatter/scatter_search.h"

namespace stillpoint::engine::tiles {
namespace {

constexpr int max_model_steps = 4096;
/// The longest side of a triangle, in steps. Colors are stored per vertex, so even a plain must keep some vertices.
constexpr int max_triangle_steps = 8;
constexpr std::size_t max_scatter_instances = 250000;
/// The default error, as a fraction of the resolution.
constexpr double model_error_fraction = 1.0 / 16;

std::vector<ScatterInstance> scatter_in_region(const Ground& ground, const Region& region) {
  const Site middle = region.site(0.5, 0.5);
  double radius = 0.0;
  for (int k = 0; k < 4; ++k) radius = std::max(radius, glm::distance(region.site(k & 1, k >> 1).at, middle.at));
  const std::string advice = "choose a smaller region, or leave out --scatter";
  std::vector<ScatterInstance> instances;
  try {
    instances = scatter_around(ground, middle, 1.02 * radius);
  } catch (const Error&) {
    throw Error("the region has too many rocks and plants to list: " + advice);
  }
  std::erase_if(instances, [&](const ScatterInstance& instance) { return !region.contains(instance.site); });
  if (instances.size() <= max_scatter_instances) return instances;
  throw_error("the region has {} rocks and plants, past the limit of {}: {}", instances.size(), max_scatter_instances,
              advice);
}

/// Adds a node for each instance. The instances of one rule and variant share a mesh, which is tinted with their mean
/// color.
void add_scatter(const Ground& ground, const std::vector<ScatterInstance>& instances, const TileFrame& frame,
                 GlbScene& scene) {
  std::map<std::pair<int, int>, std::vector<const ScatterInstance*>> groups;
  for (const ScatterInstance& instance : instances) groups[{instance.rule, instance.variant}].push_back(&instance);
  const glm::dquat local_from_body = glm::quat_cast(glm::transpose(frame.axes));
  for (const auto& [key, group] : groups) {
    const ScatterRule& rule = ground.definition().scatter[key.first];
    const std::string name =
        rule.name.empty() ? std::string(scatter_kind_names.at(static_cast<int>(rule.kind))) : rule.name;
    glm::vec3 color(0.0F);
    for (const ScatterInstance* instance : group) {
      color += instance->color / static_cast<float>(group.size());
      scene.nodes.push_back({name, static_cast<int>(scene.meshes.size()),
                             frame.local_from_body(ground.shape().point({instance->site, instance->height})),
                             glm::normalize(local_from_body * instance->rotation(ground.shape())), instance->scale});
    }
    for (ModelPart& part : scene.meshes.emplace_back(scatter_model(rule, key.second)->parts)) {
      if (part.material.tinted) part.material.color *= linear_color(color);
    }
  }
}

void shade_vertices(const Job& job, const TileFrame& frame, double spacing, std::span<const Location> places,
                    std::span<ModelVertex> vertices) {
  const Ground& ground = job.ground;
  std::vector<Site> sites;
  for (const Location& place : places) sites.push_back(place.site);
  std::vector<glm::dvec3> normals(sites.size());
  ground.normals(sites, 2.0 * spacing, normals);
  const Shading shading = shade_sites(ground, sites, spacing);
  std::vector<Water> waters(sites.size());
  if (job.sea) ground.waters(sites, waters);
  for (std::size_t k = 0; k < sites.size(); ++k) {
    vertices[k] = {frame.local_from_body(ground.shape().point(places[k])),
                   (waters[k].is_wet() ? ground.shape().up(sites[k]) : normals[k]) * frame.axes,
                   {},
                   linear_color(glm::vec3(map_color(waters[k], glm::dvec3(shading.color[k]) / 255.0)))};
  }
}

}  // namespace

ModelReport export_model(const Job& job, double resolution, std::optional<Coordinates> origin, bool scatter) {
  const Shape& shape = job.ground.shape();
  const glm::ivec2 asked =
      steps_across(job.region, resolution, max_model_steps, "export the region in parts, or as 3dtiles");
  const glm::ivec2 steps = (asked + max_triangle_steps - 1) / max_triangle_steps * max_triangle_steps;
  const Coordinates where = origin.value_or(shape.coordinates(job.region.site(0.5, 0.5)));
  ModelReport report{.origin = {shape.site(where), job.ground.height(shape.site(where))},
                     .spacing = job.region.meters() / glm::dvec2(steps),
                     .error = job.error.value_or(model_error_fraction * resolution)};
  const TileFrame frame{shape.point(report.origin), shape.body_from_local(where)};
  const std::vector<ScatterInstance> instances =
      scatter ? scatter_in_region(job.ground, job.region) : std::vector<ScatterInstance>();

  const glm::ivec2 size = steps + 1;
  HeightRows rows(job, size, 30.0 * size.x * size.y);
  std::vector<float> heights(static_cast<std::size_t>(size.x) * size.y);
  for (int row = 0; row < size.y; ++row) rows.read(steps.y - row, std::span(heights).subspan(row * size.x, size.x));
  Triangles triangles = simplify({steps, heights, report.spacing, shape.curvature()}, max_triangle_steps, report.error);
  report.triangles = triangles.indices.size() / 3;
  report.scattered = instances.size();

  GlbScene scene{.nodes = {{"terrain"}},
                 .extras = {{"latitude", where.lat},
                            {"longitude", where.lon},
                            {"height", report.origin.height},
                            {"error", report.error}}};
  ModelPart& part = scene.meshes.emplace_back().emplace_back();
  part.levels.push_back(std::move(triangles.indices));
  part.vertices.resize(triangles.vertices.size());
  constexpr std::size_t run = 1024;
  const std::size_t runs = (part.vertices.size() + run - 1) / run;
  job.workers.start("Shading", runs);
  job.workers.map_in_order(0, runs, [&](std::size_t index, int /*thread*/) {
    std::vector<Location> places;
    for (std::size_t k = index * run; k < std::min((index + 1) * run, part.vertices.size()); ++k) {
      const glm::ivec2 at = triangles.vertices[k];
      places.push_back({job.region.site(1.0 * at.x / steps.x, 1.0 - 1.0 * (steps.y - at.y) / steps.y),
                        heights[at.y * size.x + at.x]});
    }
    shade_vertices(job, frame, resolution, places, std::span(part.vertices).subspan(index * run));
    return std::string();
  });
  add_scatter(job.ground, instances, frame, scene);

  OutputFile file(job.output);
  write_glb(scene, file.stream());
  file.commit();
  rows.remove();
  return report;
}

}  // namespace stillpoint::engine::tiles
