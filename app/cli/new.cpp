#include <algorithm>
#include <sstream>

#include <fmt/format.h>

#include "cli/option_values.h"
#include "formats/files/output_file.h"
#include "graphics/scene/framing.h"
#include "ground/file/presets.h"
#include "stillpoint/error.h"
#include "world/file/entries.h"
#include "world/file/world_file.h"

namespace stillpoint::engine::app {

void run_new(const Arguments& arguments) {
  std::string text(preset_text(arguments.world));
  if (arguments.seed)
    text = reseeded_preset(arguments.world, integer("--seed", arguments.seed, 0, INT64_MIN, INT64_MAX));
  check_new(arguments);
  OutputFile file(arguments.output);

  std::istringstream stream(text);
  // These options change nothing here, but a mistake in them is told.
  thread_count(arguments);
  const World world = read_world(stream, arguments.world, simd_named(arguments.simd.value_or("auto")));
  body_index(arguments, world);
  if (std::ranges::none_of(world.viewpoints, [](const Viewpoint& viewpoint) { return viewpoint.body == 0; }))
    text = with_first_viewpoint(text, viewpoint_entry(world, scenic_viewpoint(world.bodies.front())));
  file.stream() << with_explicit_seeds(text, world.bodies);
  file.commit();
}

}  // namespace stillpoint::engine::app
