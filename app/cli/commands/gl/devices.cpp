#include <iostream>

#include "cli/options/command.h"
#include "graphics/gl/context.h"

namespace stillpoint::engine::app {
namespace {

struct DevicesCommand : Command {
  using Command::Command;

  static void run() {
    const std::vector<render::Device> devices = render::list_devices();
    for (std::size_t k = 0; k < devices.size(); ++k)
      std::cout << k << ": " << devices[k].name << (devices[k].usable ? "\n" : " (cannot be used)\n");
    if (devices.empty())
      std::cerr << "EGL has no device. Install your GPU's driver or Mesa, or use --renderer raycast.\n";
  }
};

}  // namespace

void add_devices_command(const Parser& program) {
  program.add_command<DevicesCommand>("devices", "List the GPUs and software renderers that --device can choose", "");
}

}  // namespace stillpoint::engine::app
