find_package(PkgConfig REQUIRED)
pkg_check_modules(gdal REQUIRED IMPORTED_TARGET gdal>=3.6)

stillpoint_module(gis
  crs.cpp datasets.cpp decoded_grid.cpp egm96.cpp geotiff.cpp grid_text.cpp heightmap_file.cpp import.cpp mosaic.cpp pixel_slopes.cpp
  plane.cpp planetary.cpp point_table.cpp projection.cpp raster.cpp raster_place.cpp raster_values.cpp resampler.cpp
  text_grid.cpp unnamed_file.cpp void_fill.cpp)
target_link_libraries(stillpoint_gis PUBLIC stillpoint_tiles PkgConfig::gdal PRIVATE ${CMAKE_DL_LIBS})
