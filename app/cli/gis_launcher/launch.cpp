// The commands that need GDAL are run by a second program, which is this one with GDAL linked: loading that and its
// hundred libraries would slow the start of every other command.

#include <filesystem>

#include <fmt/format.h>
#include <unistd.h>

#include "base/paths.h"
#include "cli/arguments.h"

namespace stillpoint::engine::app {
namespace {

[[noreturn]] void hand_over(const Arguments& arguments) {
  constexpr const char* name = "stillpoint-gis";
  std::error_code failure;
  const std::filesystem::path own = std::filesystem::read_symlink("/proc/self/exe", failure);
  const std::string path = failure ? name : utf8(own.parent_path() / name);
  execvp(path.c_str(), const_cast<char* const*>(arguments.words));
  throw std::runtime_error(
      fmt::format("this command needs '{}', which cannot be run: {}. Build with GDAL and -DSTILLPOINT_GIS=ON", path,
                  std::generic_category().message(errno)));
}

}  // namespace

void run_import(const Arguments& arguments) { hand_over(arguments); }

void run_export_geotiff(const Arguments& arguments) { hand_over(arguments); }

}  // namespace stillpoint::engine::app
