#include "cli/options/command.h"

#include "cli/progress.h"
#include "formats/text/encoding.h"
#include "world/file/world_file.h"
#ifdef STILLPOINT_NET
#include "net/storage/saved_world.h"
#endif

namespace stillpoint::engine::app {

void Command::note(std::string_view message) const {
  if (!quiet) print_status(message);
}

Encoding Command::text_encoding() const { return named_encoding(encoding.value_or("UTF-8"), encoding.name); }

World WorldOptions::open(bool has_point_list, bool with_saved) const {
  const Encoding encoding = has_point_list ? Encoding{} : command.text_encoding();
  World world = open_world(*name, command.instruction_set(), encoding);
  if (saved && with_saved) {
#ifdef STILLPOINT_NET
    store::SavedWorld(saved.file()).restore(world, {*name, *name, world_text(*name, encoding)}, accept_new_ground);
#else
    throw Error("this build cannot read saved worlds: build with -DSTILLPOINT_NET=ON");
#endif
  }
  std::ignore = command.body_index(world);
  for (const std::string& warning : world.models.warnings()) warn(warning);
  return world;
}

}  // namespace stillpoint::engine::app
