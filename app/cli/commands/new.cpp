#include <algorithm>
#include <sstream>

#include "cli/options/output.h"
#include "formats/files/output_file.h"
#include "graphics/scene/framing.h"
#include "ground/file/presets.h"
#include "world/file/entries.h"
#include "world/file/world_file.h"

namespace stillpoint::engine::app {
namespace {

struct NewCommand : Command {
  using Command::Command;

  Text preset{parser.required(), "PRESET", "", "earthlike, moon, desert, flat, terra or system"};
  Text output{parser.required(), "-o,--output", "FILE", "The world file"};
  Option<std::int64_t> seed{parser, "--seed", "N", integer(INT64_MIN, INT64_MAX),
                            "Another seed gives another planet of the same kind"};
  Flag force{parser, "--force", "Overwrite the file"};

  void run() const {
    std::string text(preset_text(*preset));
    if (seed) text = reseeded_preset(*preset, *seed);
    check_new(*output, force);
    OutputFile file(output.file());

    std::istringstream stream(text);
    const World world = read_world(stream, *preset, instruction_set());
    // --body changes nothing here, but a wrong name is still an error.
    std::ignore = body_index(world);
    if (std::ranges::none_of(world.viewpoints, [](const Viewpoint& viewpoint) { return viewpoint.body == 0; }))
      text = with_first_viewpoint(text, viewpoint_entry(world, scenic_viewpoint(world.bodies.front())));
    file.stream() << with_explicit_seeds(text, world.bodies);
    file.commit();
  }
};

}  // namespace

void add_new_command(const Parser& program) {
  program.add_command<NewCommand>("new", "Write a commented world file", "earthlike -o home.toml --seed 7");
}

}  // namespace stillpoint::engine::app
