#include <iostream>

#include "cli/arguments.h"
#include "graphics/gl/context.h"

namespace stillpoint::engine::app {

void run_devices(const Arguments& /*arguments*/) {
  const std::vector<render::Device> devices = render::list_devices();
  for (std::size_t k = 0; k < devices.size(); ++k)
    std::cout << k << ": " << devices[k].name << (devices[k].usable ? "\n" : " (cannot be used)\n");
  if (devices.empty())
    std::cerr << "EGL has no device. Install your GPU's driver or Mesa, or use --renderer raycast.\n";
}

}  // namespace stillpoint::engine::app
