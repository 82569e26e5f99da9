// Fuzzes the world file reader, with no access to other files. An error must name the file. A world that is accepted
// must have heights that are within its bounds, and that are the same singly and in a batch.

#include <sstream>

#include "stillpoint/error.h"
#include "target.h"
#include "world/file/world_file.h"

namespace stillpoint::engine::fuzz {

std::vector<std::string> seeds() {
  const std::string start = "format = 1\n[[body]]\nname = 'a'\n";
  return {start +
              "radius = 9e5\nseed = 4\nsea_level = 0\ngravity = 3\nday = 7200\nclouds = { cover = 0.2 }\n"
              "[[body.layer]]\nkind = 'ridged'\nname = 'r'\nwavelength = 900\namplitude = 40\noctaves = 3\ngain = 0.5\n"
              "drag = 0.1\ndamping = 0.2\nrounding = 0.1\nwarp = { wavelength = 80, amplitude = 9 }\nterrace = { step "
              "= 9 }\n",
          start +
              "shape = 'wgs84'\nlayer = [{ name = 'f', field = true, wavelength = 5e4, octaves = 2, bands = [[1, 2], "
              "[9e3, 1]] },\n"
              "{ kind = 'hybrid', wavelength = 900, octaves = 2, bias = 0.5, input = { f = 2 }, curve = [[0, 0], [5, "
              "9]] },\n"
              "{ kind = 'erosion', wavelength = 90, octaves = 2, mask = { of = 'height', from = 0, to = 9, floor = 0.1 "
              "} }]\n",
          start +
              "size = 5000\nlayer = [{ kind = 'craters', wavelength = 90, octaves = 1, density = 1.5 },\n"
              "{ kind = 'dunes', wavelength = 30, octaves = 1 }, { kind = 'stones', octaves = 1 },\n"
              "{ kind = 'flatten', at = [1, 2], radius = 5, falloff = 3, height = 2 }]\n"
              "scatter = [{ kind = 'rock', on = 'soil' }]\n",
          start +
              "radius = 1000\n[[body]]\nname = 'b'\nparent = 'a'\nradius = 100\nposition = [9e4, 0, 0]\n"
              "[[viewpoint]]\nname = 'v'\nbody = 'b'\nat = [1, 2, 3]\nheading = 9\n"
              "[[object]]\nshape = 'box'\nsize = [1, 2, 3]\nat = [1, 2, 3]\nmass = 1\nvelocity = [0, 0, -5]\ncolor = "
              "'#a0b0c0'\n"
              "[server]\nspeed_limit = 12\nsight = 500\n"};
}

}  // namespace stillpoint::engine::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace stillpoint::engine;
  std::istringstream stream(fuzz::text_in(data, size));
  std::optional<World> world;
  try {
    world =
        read_world(stream, "/nowhere/fuzz.toml", available_simd().back(),
                   [](const std::filesystem::path& /*path*/) -> std::string { throw stillpoint::Error("no file"); });
  } catch (const stillpoint::Error& error) {
    fuzz::require(std::string_view(error.what()).find("fuzz.toml") != std::string_view::npos);
    return 0;
  }
  for (const Body& body : world->bodies) {
    const std::vector<Site> sites = spread_sites(body.ground.shape(), 2);
    std::vector<double> heights(sites.size());
    body.ground.heights(sites, heights);
    const Range bounds = body.ground.height_bounds();
    for (const double height : heights) fuzz::require(height >= bounds.low - 1e-3 && height <= bounds.high + 1e-3);
    fuzz::require(body.ground.height(sites.front()) == heights.front());
  }
  return 0;
}
