// `Site`, its sensors and its tiles.

#include <mutex>

#include "core/calls.h"

namespace stillpoint::python {
namespace {

/// A stream that Python's threads can share.
struct SharedTileStream {
  struct Guarded {
    Guarded(const Site& site, const TileOptions& options) : stream(site, options) {}

    TileStream stream;
    std::mutex mutex;
  };

  std::shared_ptr<Guarded> guarded;
};

void define_tiles(nb::module_& module, nb::class_<Site>& site) {
  nb::class_<SharedTileStream> stream(module, "TileStream");
  define(
      site, "tiles",
      +[](const Site& self, const TileOptions& options) {
        return SharedTileStream{std::make_shared<SharedTileStream::Guarded>(self, options)};
      },
      "options");
  define(stream, "slots", +[](const SharedTileStream& self) { return self.guarded->stream.slots(); });
  define(stream, "samples", +[](const SharedTileStream& self) { return self.guarded->stream.samples(); });
  define(
      stream, "update",
      +[](const SharedTileStream& self, double east, double north) {
        const std::scoped_lock lock(self.guarded->mutex);
        return self.guarded->stream.update({east, north});
      },
      "east", "north");
}

}  // namespace

void define_site(nb::module_& module, nb::class_<World>& world) {
  nb::class_<Site> site(module, "Site");
  define(
      world, "site",
      +[](const World& self, double lat, double lon, const SiteOptions& options) {
        return Site(self, {lat, lon}, options);
      },
      "lat", "lon", "options");
  define(site, "origin", &Site::origin);
  define(site, "motion", &Site::motion, "pose");
  define(site, "pose", &Site::pose, "motion");
  define(site, "locations", &Site::locations, "points");
  define(site, "points", &Site::points, "locations");
  define(site, "gravity", &Site::gravity, "point");
  define(site, "height", &Site::height, "east", "north");
  define(
      site, "heights", +[](const Site& self, std::span<const EastNorth> places) { return self.heights(places); },
      "places");
  define(
      site, "scatter",
      +[](const Site& self, double radius, const EastNorth& center) {
        return Columns<SiteInstance>{self.scatter(radius, center)};
      },
      "radius", "center");
  define(
      site, "craters",
      +[](const Site& self, double radius, double least, const EastNorth& center) {
        return Columns<Crater>{self.craters(radius, least, center)};
      },
      "radius", "min_diameter", "center");
  define(
      site, "boulders",
      +[](const Site& self, double radius, double least, const EastNorth& center) {
        return Columns<Boulder>{self.boulders(radius, least, center)};
      },
      "radius", "min_diameter", "center");
  define(site, "map", &Site::map, "options");
  define(site, "export", &Site::export_to, "path", "options");
  define(site, "cast", &Site::cast, "origins", "directions", "options");
  define(site, "scan", &Site::scan, "lidar", "pose", "options");
  define(site, "render", &Site::render, "camera", "pose", "options");
  define(site, "sun", &Site::sun);
  define(site, "horizon", &Site::horizon, "point", "azimuths", "options");
  define(site, "sunlight", &Site::sunlight, "points", "options");
  define_tiles(module, site);

  define(module, "pose_at", Pose::at, "position", "rotation");
  define(module, "camera_pose", Pose::of_camera, "position", "heading, pitch, roll");
  define(module, "pinhole_with_fov", Pinhole::with_fov, "fov", "width", "height");
  define(
      module, "project",
      +[](const Pinhole& camera, const Pose& pose, std::span<const Vec3> points) {
        return camera.project(pose, points);
      },
      "camera", "pose", "points");
  define(module, "spinning_lidar", Lidar::spinning, "channels", "columns", "lowest", "highest");
  define(module, "named_lidar", Lidar::named, "name");
  define(module, "altimeter", Lidar::altimeter);
  define(
      module, "scatter_model", +[](ScatterKind kind, int variant) { return scatter_model(kind, variant); }, "kind",
      "variant");
}

}  // namespace stillpoint::python
