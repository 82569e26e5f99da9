#include "cli/gis/gis_functions.h"

namespace stillpoint::engine::app {

GisFunctions require_gis(const char* const* /*argv*/) {
  return {gis::import_rasters, gis::import_imagery, gis::export_geotiff};
}

}  // namespace stillpoint::engine::app
