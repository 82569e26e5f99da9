if(NOT WIN32)
  set(iconv iconv)
endif()
stillpoint_module(formats FOLDERS elev files gltf images models sqlite text
  USES ground NEEDS draco fast_float ${iconv} json meshoptimizer png sqlite stb tinygltf webp zstd)
if(WIN32)
  set_source_files_properties(text/encoding.cpp PROPERTIES HEADER_FILE_ONLY ON)
  target_sources(stillpoint_formats PRIVATE text/windows/encoding.cpp)
endif()

# Many distributors ship only the headers of tinygltf and stb. They are compiled here even where there are libraries:
# Debian's libdraco exports other versions of both under the same names, and calls would go to whichever loaded first.
set(implementations ${CMAKE_CURRENT_BINARY_DIR}/tinygltf.cpp)
file(CONFIGURE OUTPUT ${implementations} CONTENT [[
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define TINYGLTF_IMPLEMENTATION
#define TINYGLTF_NO_INCLUDE_JSON
#define TINYGLTF_NO_INCLUDE_STB_IMAGE
#define TINYGLTF_NO_INCLUDE_STB_IMAGE_WRITE
#include <nlohmann/json.hpp>
#include <stb_image.h>
#include <stb_image_write.h>
#include <tiny_gltf.h>
]])
target_sources(stillpoint_formats PRIVATE ${implementations})
set_source_files_properties(${implementations} PROPERTIES COMPILE_OPTIONS -w)

stillpoint_module(exports FOLDERS exports exports/mesh USES formats)
if(STILLPOINT_GIS)
  stillpoint_module(gis FOLDERS gis gis/raster gis/resampling USES exports NEEDS gdal)
  target_link_libraries(stillpoint_gis PRIVATE ${CMAKE_DL_LIBS})
endif()
