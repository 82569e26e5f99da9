#pragma once

#include "formats/gis/geotiff.h"
#include "formats/gis/imagery.h"
#include "formats/gis/import.h"

namespace stillpoint::engine::app {

/// The functions that need GDAL. Loading GDAL and its hundred libraries would slow the start of every command, so only
/// a second program, stillpoint-gis, links it. The two programs differ only in how they define `require_gis`.
struct GisFunctions {
  decltype(&gis::import_rasters) import_rasters;
  decltype(&gis::import_imagery) import_imagery;
  decltype(&gis::export_geotiff) export_geotiff;
};

/// In stillpoint-gis, returns the functions (linked.cpp). In stillpoint, replaces the process with stillpoint-gis on
/// the same arguments, or throws if that cannot be run (launcher.cpp). So a command calls it before it does anything
/// else.
GisFunctions require_gis(const char* const* argv);

}  // namespace stillpoint::engine::app
