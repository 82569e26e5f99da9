find_package(PkgConfig REQUIRED)
pkg_check_modules(gdal REQUIRED IMPORTED_TARGET gdal>=3.6)

stillpoint_module(gis
  crs.cpp egm96.cpp geotiff.cpp import.cpp mosaic.cpp projection.cpp raster.cpp raster_values.cpp resampler.cpp void_fill.cpp)
target_link_libraries(stillpoint_gis PUBLIC stillpoint_tiles PkgConfig::gdal)
