// The functions of `Site` for catalogs, maps and other simulators.

#include "api/world/site_snapshot.h"
#include "base/errors.h"
#include "world/site/catalogs.h"
#include "world/site/simulator_files.h"
#include "world/site/site_map.h"

namespace stillpoint {

std::vector<Crater> Site::craters(double radius, double min_diameter, const EastNorth& center) const {
  return list_craters(SiteSnapshot(*state_).ground_around(center, radius), center, radius, min_diameter);
}

std::vector<Boulder> Site::boulders(double radius, double min_diameter, const EastNorth& center) const {
  return list_boulders(SiteSnapshot(*state_).ground_around(center, radius), center, radius, min_diameter);
}

SiteMap Site::map(const MapOptions& options) const {
  const double radius =
      std::hypot(options.extent.east, options.extent.north) / 2 + options.baseline + 2.0 * options.resolution;
  return make_map(SiteSnapshot(*state_).ground_around(options.center, radius), options);
}

void Site::export_to(const std::string& path, const ExportOptions& options) const {
  const std::filesystem::path file = engine::path_from_utf8(path);
  const std::optional<engine::Simulator> simulator = engine::simulator_of(file);
  if (!simulator)
    engine::throw_error("cannot tell the format of '{}': end its name in .xml for MuJoCo, or in .sdf for Gazebo", path);
  const SiteSnapshot now(*state_);
  export_for_simulator(now.ground_around(options.center, std::max(options.extent.east, options.extent.north)),
                       now.ephemeris(), *simulator, file, options);
}

}  // namespace stillpoint
