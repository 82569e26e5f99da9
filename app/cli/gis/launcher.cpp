#include <unistd.h>

#include "base/errors.h"
#include "base/paths.h"
#include "cli/gis/gis_functions.h"

namespace stillpoint::engine::app {

GisFunctions require_gis(const char* const* argv) {
  constexpr const char* name = "stillpoint-gis";
  std::error_code failure;
  const std::filesystem::path own = std::filesystem::read_symlink("/proc/self/exe", failure);
  const std::string path = failure ? name : utf8(own.parent_path() / name);
  execvp(path.c_str(), const_cast<char* const*>(argv));
  throw_error<std::runtime_error>(
      "this command needs '{}', which cannot be run: {}. Build with GDAL and -DSTILLPOINT_GIS=ON", path,
      std::generic_category().message(errno));
}

}  // namespace stillpoint::engine::app
