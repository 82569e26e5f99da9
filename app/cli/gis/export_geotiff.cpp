#include <iostream>

#include <fmt/format.h>

#include "cli/export.h"
#include "formats/gis/geotiff.h"

namespace stillpoint::engine::app {

void run_export_geotiff(const Arguments& arguments) {
  check_output("-o", arguments.output, {".tif", ".tiff"});
  Export work(arguments, "geotiff");
  const gis::GeoTiffReport report = gis::export_geotiff(work.job, Export::resolution(arguments));
  work.stages.end();
  std::cout << fmt::format("{}: {} by {} pixels, with heights from {:.2f} to {:.2f} m above the datum\n",
                           arguments.output, report.size.x, report.size.y, report.heights.low, report.heights.high);
}

}  // namespace stillpoint::engine::app
