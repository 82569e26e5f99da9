#include "cli/options/command.h"

#include "cli/progress.h"
#include "formats/text/encoding.h"
#include "world/file/world_file.h"

namespace stillpoint::engine::app {

void Command::note(std::string_view message) const {
  if (!quiet) print_status(message);
}

Encoding Command::text_encoding() const { return named_encoding(encoding.value_or("UTF-8"), encoding.name); }

World WorldOptions::open(bool has_point_list) const {
  World world = open_world(*name, command.instruction_set(), has_point_list ? Encoding{} : command.text_encoding());
  std::ignore = command.body_index(world);
  for (const std::string& warning : world.models.warnings()) warn(warning);
  return world;
}

}  // namespace stillpoint::engine::app
