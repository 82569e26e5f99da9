#include <fmt/format.h>

#include "base/workers.h"
#include "cli/options/output.h"
#include "cli/options/poses.h"
#include "cli/progress.h"
#include "formats/exports/las.h"
#include "world/query/lidar.h"

namespace stillpoint::engine::app {
namespace {

/// Returns the ASPRS class of a hit. Rocks and objects have none, and take the first two that are left to users.
std::uint8_t las_class(const SensorHit& hit) {
  constexpr std::array<std::uint8_t, 4> by_label{0, 2, 9, 65};
  if (hit.what != CastHit::What::scatter) return by_label.at(label_number(hit.what, hit.kind));
  switch (hit.kind) {
    case ScatterKind::rock:
      return 64;
    case ScatterKind::model:
      return 1;
    case ScatterKind::bush:
    case ScatterKind::scrub:
    case ScatterKind::cactus:
      return 4;
    default:
      return 5;
  }
}

struct ScanCommand : Command {
  using Command::Command;

  WorldOptions source{*this};
  OutputOptions output{parser, "FILE.las", "The points, in meters east, north and up from the site"};
  PoseOptions poses{parser};
  Parser sensor = parser.under("Lidar");
  Text product{sensor, "--lidar", "NAME", "vlp-16, hdl-32e, os1-64 or os1-128, in place of --beams and --elevations"};
  Option<glm::ivec2> beams{sensor, "--beams", "NxM", dimensions("32x1024", 1, 1 << 20),
                           "Channels, and columns in a turn (default: 32x1024)"};
  Option<glm::dvec2> elevations{sensor, "--elevations", "LOW,HIGH", numbers, "Degrees (default: -25,15)"};
  Option<double> max_range{sensor, "--max-range", "METERS", number(100.0, 0.0), "How far it sees (default: 100)"};
  Option<double> noise{sensor, "--noise", "METERS", number(0.02, 0.0, 1e6),
                       "The standard deviation of a range (default: 0)"};
  Option<std::uint64_t> seed{sensor, "--seed", "N", integer(0, INT64_MAX), "Chooses the noise (default: 0)"};
  Option<double> tolerance{sensor, "--tolerance", "METERS", number(0.02, 0.0, 1e5),
                           "How closely beams follow the ground (default: 0.02)"};
  Option<double> spread{sensor, "--spread", "RATIO", number(0.001, 0.0, 1.0),
                        "What each meter adds to the tolerance (default: 0.001)"};
  Flag no_sea{sensor, "--no-sea", "Pass through water"};
  Flag no_scatter{sensor, "--no-scatter", "Pass through rocks and plants"};
  CameraOptions camera{*this};

  [[nodiscard]] Lidar make_lidar() const {
    allow_one({&product, &beams});
    allow_one({&product, &elevations});
    const glm::ivec2 counts = beams.value_or({32, 1024});
    const glm::dvec2 angles = elevations.value_or({-25.0, 15.0});
    Lidar lidar = product ? named_lidar(*product) : spinning_lidar(counts.x, counts.y, angles.x, angles.y);
    lidar.range = max_range.value_or(lidar.range);
    lidar.min_range = std::min(lidar.min_range, lidar.range);
    lidar.noise = noise.value_or(lidar.noise);
    lidar.tolerance = tolerance.value_or(lidar.tolerance);
    lidar.spread = spread.value_or(lidar.spread);
    return lidar;
  }

  /// Returns the beams that came back, in their order.
  [[nodiscard]] std::vector<LasPoint> sweep_from(const World& world, const Lidar& lidar, const Camera& from,
                                                 const SiteFrame& site, std::size_t number) const {
    const LidarSweep sweep(lidar, from.pose(world), from.pose(world), seed.value_or(0) + number);
    const SensorTargets targets{static_cast<int>(from.viewpoint.body), !no_sea, !no_scatter};
    std::vector<LasPoint> points(lidar.directions.size());
    Workers{thread_count()}.for_each_part(points.size(), [&](std::size_t start, std::size_t size) {
      std::vector<Ray> rays(size);
      for (std::size_t k = 0; k < size; ++k) rays[k] = sweep.ray(start + k);
      std::vector<SensorHit> hits(size);
      sense_objects(world.ephemeris(), world.objects, targets, rays, hits);
      sense_ground(world.bodies[from.viewpoint.body].ground, targets, rays, hits);
      for (std::size_t k = 0; k < size; ++k) {
        SensorHit& hit = hits[k];
        sweep.measure(start + k, hit);
        points[start + k] = {site.from_body(rays[k].at(hit.distance)),
                             seconds_of(world.time) + lidar.times[start + k] * lidar.period,
                             las_class(hit),
                             label_number(hit.what, hit.kind),
                             hit.distance,
                             hit.normal * site.body_from_site,
                             hit.id};
      }
    });
    std::erase_if(points, [](const LasPoint& point) { return point.range == HUGE_VAL; });
    return points;
  }

  void run() const {
    World world = source.open(poses.file.given);
    const Lidar lidar = make_lidar();
    const std::vector<Camera> cameras = poses.cameras(camera, world, glm::dmat3(1.0));
    const SiteFrame site = poses.site_frame(world, cameras.front());
    check_output("-o", output.path.file(), {".las"});
    OutputGuard guard(output, source, world);
    if (poses.file) guard.add_input(*poses.file);
    for (std::size_t pose = 0; pose < cameras.size(); ++pose)
      guard.check(poses.numbered(output.path.file(), pose), {"scan", is_own_las});
    poses.note_leftovers(*this, output.path.file(), cameras.size());

    const std::string frame =
        fmt::format("Stillpoint site at {}, {}, height {}", site.where.lat, site.where.lon, site.height);
    const WorldTime opened_at = world.time;
    Progress progress(*this, cameras.size());
    for (std::size_t pose = 0; pose < cameras.size(); ++pose) {
      world.time = cameras[pose].viewpoint.time.value_or(opened_at);
      const std::vector<LasPoint> points = sweep_from(world, lidar, cameras[pose], site, pose);
      if (points.empty()) note(fmt::format("no beam returned from between {} and {} m", lidar.min_range, lidar.range));
      write_las(points, frame, poses.numbered(output.path.file(), pose));
      progress.advance();
    }
  }
};

}  // namespace

void add_scan_command(const Parser& program) {
  program.add_command<ScanCommand>("scan", "Write one sweep of a spinning lidar as a point cloud",
                                   "moon --at 39.3,-5.6,2 -o scan.las");
}

}  // namespace stillpoint::engine::app
