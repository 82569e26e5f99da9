#include <chrono>
#include <utility>

#include <nlohmann/json.hpp>

#include "base/errors.h"
#include "cli/offscreen_renderer.h"
#include "cli/options/output.h"
#include "cli/options/poses.h"
#include "cli/options/sensor.h"
#include "cli/progress.h"
#include "formats/files/output_file.h"
#include "formats/images/png.h"
#include "world/query/sensor_rays.h"

namespace stillpoint::engine::app {
namespace {

using Clock = std::chrono::steady_clock;

/// This is written into the PNG, so that a later run can recognize its own output.
constexpr std::string_view render_signature = "stillpoint render";
constexpr OutputKind picture_output{"picture",
                                    [](std::string_view start) { return is_png_from(start, render_signature); }};
constexpr std::string_view labels_signature = "stillpoint render --labels";
constexpr OutputKind labels_output{"picture of labels",
                                   [](std::string_view start) { return is_png_from(start, labels_signature); }};
constexpr OutputKind depth_output{"depth picture", is_depth_pfm};

bool is_render_stats(std::string_view start) {
  const auto stats = nlohmann::ordered_json::parse(start, nullptr, false);
  return stats.contains("culled_horizon") && stats.contains("terrain_seconds") && stats.contains("device");
}

std::vector<std::uint8_t> label_numbers(const CameraImage& image) {
  std::vector<std::uint8_t> numbers(image.what.size());
  for (std::size_t k = 0; k < numbers.size(); ++k)
    numbers[k] = label_number(static_cast<CastHit::What>(image.what[k]), image.kinds[k]);
  return numbers;
}

struct RenderCommand : Command {
  using Command::Command;

  WorldOptions source{*this};
  OutputOptions output{parser, "FILE.png", "The picture"};
  Text depth{parser, "--depth", "FILE.pfm", "Meters along the view axis to the solid surface"};
  Text stats{parser, "--stats", "FILE.json", "Counts and times"};
  PoseOptions poses{parser};
  SensorOptions sensor{parser.under("Sensor")};
  OffscreenOptions options{*this, [this] { return sensor.prefers_ray_caster(); }};

  /// Returns the path of a pose's JSON description, if it has one.
  [[nodiscard]] std::optional<std::filesystem::path> description_path(std::size_t pose) const {
    if (sensor.json) return poses.numbered(sensor.json.file(), pose);
    if (!poses.file) return std::nullopt;
    return poses.numbered(output.path.file(), pose).replace_extension(".camera.json");
  }

  /// Writes one camera's outputs. Each is drawn and written in bands of rows, so a huge picture is never in memory
  /// whole.
  void render(OffscreenRenderer& renderer, const World& world, const Camera& camera, const SiteFrame& site,
              std::size_t pose) const {
    const Clock::time_point start = Clock::now();
    Clock::time_point last = start;
    const auto lap = [&] {
      return std::chrono::duration<double>(Clock::now() - std::exchange(last, Clock::now())).count();
    };

    const DrawList list = renderer.build_draw_list(camera);
    const double terrain_seconds = lap();
    double render_seconds = 0.0;
    double write_seconds = 0.0;
    // The last band, which is all of an ordinary picture, is drawn once with every channel. The others are drawn again
    // for each file, because the files need them in different orders.
    const Channels all = sensor.channels(depth.given);
    std::optional<CameraImage> last_band;
    CameraImage other_band;
    const auto band = [&](const Rows& rows, bool Channels::* wanted) -> const CameraImage& {
      const bool is_last = rows.top + rows.count >= camera.size.y;
      if (is_last && last_band) return *last_band;
      Channels one{.sea = all.sea, .exposure = all.exposure, .measures = all.is_for_sensor()};
      one.*wanted = true;
      write_seconds += lap();
      (is_last ? last_band.emplace() : other_band) = renderer.draw(list, is_last ? all : one, rows, camera.calibration);
      render_seconds += lap();
      return is_last ? *last_band : other_band;
    };
    // The list is in the frame of the nearest body, which may not be the site's.
    const glm::dmat3 body_from_list = glm::mat3_cast(camera.pose(world).rotation) * object_from_camera *
                                      glm::dmat3({1.0, 0.0, 0.0}, {0.0, -1.0, 0.0}, {0.0, 0.0, -1.0}) *
                                      glm::transpose(list.eye.body_from_eye);
    const auto site_normals = [&](const Rows& rows) {
      std::vector<glm::vec3> normals = band(rows, &Channels::normals).normals;
      for (glm::vec3& normal : normals) normal = body_from_list * glm::dvec3(normal) * site.body_from_site;
      return normals;
    };
    const auto [width, height] = std::pair(camera.size.x, camera.size.y);
    const auto path = [&](const Text& option) { return poses.numbered(option.file(), pose); };
    write_png(
        width, height, [&](const Rows& rows) { return band(rows, &Channels::color).color; }, path(output.path),
        render_signature);
    if (depth)
      write_pfm(width, height, [&](const Rows& rows) { return band(rows, &Channels::depth).depth; }, path(depth));
    if (sensor.labels)
      write_labels(
          width, height, [&](const Rows& rows) { return label_numbers(band(rows, &Channels::labels)); },
          path(sensor.labels), labels_signature);
    if (sensor.ids)
      write_ids(width, height, [&](const Rows& rows) { return band(rows, &Channels::labels).ids; }, path(sensor.ids));
    if (sensor.normals) write_color_pfm(width, height, site_normals, path(sensor.normals));
    if (sensor.radiance)
      write_color_pfm(
          width, height, [&](const Rows& rows) { return band(rows, &Channels::radiance).radiance; },
          path(sensor.radiance));
    if (const std::optional<std::filesystem::path> description = description_path(pose)) {
      OutputFile file(*description);
      file.stream() << describe_camera(world, camera, site, body_from_list * list.sun);
      file.commit();
    }
    if (!stats) return;

    const nlohmann::ordered_json report{{"triangles", list.terrain.triangles},
                                        {"patches", list.terrain.patches.size()},
                                        {"culled_horizon", list.terrain.culled_horizon},
                                        {"culled_view", list.terrain.culled_view},
                                        {"objects", list.objects},
                                        {"scattered", list.scattered},
                                        {"bodies", 1 + list.distant_bodies.size()},
                                        {"relaxed", list.terrain.relaxed},
                                        {"terrain_seconds", terrain_seconds},
                                        {"render_seconds", render_seconds},
                                        {"write_seconds", write_seconds + lap()},
                                        {"total_seconds", std::chrono::duration<double>(last - start).count()},
                                        {"device", renderer.device()}};
    OutputFile file(path(stats));
    file.stream() << report.dump(2) << '\n';
    file.commit();
  }

  /// Checks that every output can be written, and would destroy nothing.
  void check_outputs(const World& world, std::size_t count) const {
    const std::array<std::tuple<const Text&, std::string_view, OutputKind>, 7> outputs{
        {{output.path, ".png", picture_output},
         {depth, ".pfm", depth_output},
         {stats, ".json", {"set of statistics", is_render_stats}},
         {sensor.labels, ".png", labels_output},
         {sensor.ids, ".npy", {"array of ids", is_id_array}},
         {sensor.normals, ".pfm", {"picture of normals", is_color_pfm}},
         {sensor.radiance, ".pfm", {"picture of radiance", is_color_pfm}}}};
    for (const auto& [option, extension, kind] : outputs) {
      if (option) check_output(&option == &output.path ? "-o" : option.name, option.file(), {extension});
    }
    if (sensor.json) check_output("--json", sensor.json.file(), {".json"});
    OutputGuard guard(output, source, world);
    if (poses.file) guard.add_input(*poses.file);
    for (std::size_t pose = 0; pose < count; ++pose) {
      for (const auto& [option, extension, kind] : outputs) {
        if (option) guard.check(poses.numbered(option.file(), pose), kind);
      }
      if (const auto description = description_path(pose))
        guard.check(*description, {"description of a camera", is_camera_description});
    }
  }

  void run() const {
    allow_one({&sensor.intrinsics, &options.camera.fov});
    allow_one({&sensor.sea, &sensor.no_sea});
    if (const OptionBase* option = sensor.needing_ray_caster(); option != nullptr && !options.picture.uses_ray_caster())
      throw_error("{} is for the ray caster: leave it out, or use --renderer raycast", option->name);
    if (sensor.labels || sensor.ids || sensor.normals)
      allow_one({sensor.labels ? &sensor.labels
                 : sensor.ids  ? &sensor.ids
                               : &sensor.normals,
                 &options.detail.exaggerate});
    World world = source.open(poses.file.given);
    std::vector<Camera> cameras = poses.cameras(options.camera, world, object_from_camera);
    const SiteFrame site = poses.site_frame(world, cameras.front());
    check_outputs(world, cameras.size());

    poses.note_leftovers(*this, output.path.file(), cameras.size());
    if (sensor.intrinsics &&
        (sensor.intrinsics->z > cameras.front().size.x || sensor.intrinsics->w > cameras.front().size.y))
      note("the principal point of --intrinsics is outside the picture: is --size the camera's?");

    OffscreenRenderer renderer(options, world, depth || sensor.prefers_ray_caster());
    Progress progress(*this, cameras.size());
    for (std::size_t pose = 0; pose < cameras.size(); ++pose) {
      sensor.calibrate(cameras[pose]);
      render(renderer, world, cameras[pose], site, pose);
      progress.advance();
    }
  }
};

}  // namespace

void add_render_command(const Parser& program) {
  program.add_command<RenderCommand>("render", "Render a picture; no display or GPU is needed",
                                     "earthlike --at 46.5,8,10000 --heading 90 --pitch -20 -o view.png");
}

}  // namespace stillpoint::engine::app
