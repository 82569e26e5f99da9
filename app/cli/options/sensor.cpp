#include "cli/options/sensor.h"

#include <nlohmann/json.hpp>

#include "base/errors.h"
#include "world/query/pinhole.h"

namespace stillpoint::engine::app {
namespace {

constexpr std::string_view description_start = "{\n  \"made_by\": \"stillpoint render\",";

nlohmann::ordered_json rows_of(std::span<const double> numbers, std::size_t columns) {
  nlohmann::ordered_json rows;
  for (std::size_t start = 0; start < numbers.size(); start += columns) rows.push_back(numbers.subspan(start, columns));
  return rows;
}

}  // namespace

const OptionBase* SensorOptions::needing_ray_caster() const {
  for (const OptionBase* option :
       std::initializer_list<const OptionBase*>{&radiance, &exposure, &intrinsics, &distortion}) {
    if (option->given) return option;
  }
  return nullptr;
}

Channels SensorOptions::channels(bool depth) const {
  return {true,          radiance.given, depth,
          normals.given, labels || ids,  sea || ((labels || ids || normals) && !no_sea),
          exposure.value};
}

void SensorOptions::calibrate(Camera& camera) const {
  if (!intrinsics && !distortion) return;
  Pinhole pinhole = pinhole_of(camera.lens());
  if (intrinsics)
    pinhole.intrinsics = {intrinsics->x, 0.0, intrinsics->z, 0.0, intrinsics->y, intrinsics->w, 0.0, 0.0, 1.0};
  if (distortion) pinhole.distortion = number_list(distortion);
  std::ignore = PinholeModel(pinhole);
  camera.calibration = std::move(pinhole);
}

std::string describe_camera(const World& world, const Camera& camera, const SiteFrame& site, const glm::dvec3& sun) {
  const Pinhole pinhole = camera.calibration.value_or(pinhole_of(camera.lens()));
  SensorPose pose = camera.pose(world);
  pose.rotation *= glm::quat_cast(object_from_camera);
  const glm::dvec3 sun_at_site = sun * site.body_from_site;
  const nlohmann::ordered_json description{
      {"made_by", "stillpoint render"},
      {"width", pinhole.width},
      {"height", pinhole.height},
      {"K", rows_of(pinhole.intrinsics, 3)},
      {"distortion", pinhole.distortion},
      {"body", world.bodies[camera.viewpoint.body].name},
      {"site", {{"lat", site.where.lat}, {"lon", site.where.lon}, {"height", site.height}}},
      {"site_from_camera", rows_of(matrix_of(site.from_body(pose)), 4)},
      {"body_from_camera", rows_of(matrix_of(pose), 4)},
      {"sun", {sun_at_site.x, sun_at_site.y, sun_at_site.z}},
      {"time", std::chrono::duration<double>(world.time).count()}};
  return description.dump(2) + '\n';
}

bool is_camera_description(std::string_view start) { return start.starts_with(description_start); }

}  // namespace stillpoint::engine::app
