// Fuzzes the world file reader. Every picture that it names is the same small one. An error must name the file, and a
// world that is accepted must work.

#include <sstream>

#include "objects_text.h"
#include "stillpoint/error.h"
#include "use_world.h"
#include "world/file/world_file.h"

namespace stillpoint::engine::fuzz {

std::vector<std::string> seeds() {
  const std::string start = "format = 1\n[[body]]\nname = 'a'\n";
  std::vector<std::string> all{
      start +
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
          "[server]\nspeed_limit = 12\nsight = 500\nreach = 20\nmax_batch = 9\njump_speed = 4\n"
          "[[server.team]]\nname = 'red'\nmembers = ['a', 'b']\n",
      start + R"(radius = 9000
[[body.layer]]
kind = "landform"
at = [10, 20]
profile = [[70, 230], [150, 290], [900, 0]]
irregularity = 0.7
[[body.layer]]
kind = "landform"
path = [[9, 19], [10, 20.5], [11, 20]]
profile = [[25, -85], [340, 0]]
[[body.layer]]
kind = "stamp"
heightmap = "a.png"
at = [10, 20]
extent = 180
amplitude = 18
heading = 30
falloff = 9
[[body.layer]]
wavelength = 90
amplitude = 2
octaves = 2
mask = { path = [[10, 20], [11, 21]], from = 400, to = 120 }
[[body.water]]
at = [10, 20]
radius = 50
level = 140
[[body.water]]
outline = [[9, 19], [9, 21], [11, 20]]
dry = true
)",
      start + R"(radius = 9000
layer = [{ name = "f", wavelength = 90, amplitude = 3, octaves = 2 }]
[[body.surface]]
type = "ice"
over = "f"
ramp = [[-1, "#7c5c50"], [2, "#8c7460"]]
mask = { at = [10, 20], from = 300, to = 270 }
[[body.surface]]
image = "a.png"
bbox = [19, 9, 21, 11]
opacity = 0.5
[[body.scatter]]
kind = "oak"
size = [5, 16]
spacing = 3
clumping = 0.7
on = { ice = 1 }
align = 0.5
sink = 0.1
max_slope = 40
[[body.scatter]]
kind = "rock"
size = [0.1, 2]
coverage = 0.1
decay = 2
[[material]]
name = "ice"
color = "#c8e0f0"
friction = 0.05
texture = "a.png"
texture_size = 3
)",
      start + R"(size = 3000
sea_level = 0
layer = [{ wavelength = 2000, amplitude = 90, octaves = 1, offset = 20 },
  { kind = "drainage", relief = 0.2, spacing = 200, runoff = 0.3, lakes = 0.5 }]
)",
      start + R"(radius = 9000
day = 900
tilt = 9
atmosphere = { scale_height = 800, density = 1.2, haze = 7 }
[[body]]
name = "b"
parent = "a"
radius = 100
orbit = { semi_major_axis = 90000, eccentricity = 0.1, inclination = 28, period = 3000 }
[[object]]
body = "b"
at = [1, 2, 300]
mass = 1
)"};
  for (const char* objects : objects_texts) all.push_back(start + "radius = 9e4\nsea_level = -1\n" + objects);
  return all;
}

namespace {

/// A gray PNG of 2 by 2 pixels.
std::string small_picture(const std::filesystem::path& /*path*/) {
  using namespace std::string_literals;
  return "\x89\x50\x4e\x47\x0d\x0a\x1a\x0a\x00\x00\x00\x0d\x49\x48\x44\x52\x00\x00\x00\x02\x00\x00\x00\x02"s
         "\x08\x00\x00\x00\x00\x57\xdd\x52\xf8\x00\x00\x00\x0e\x49\x44\x41\x54\x78\x9c\x63\x60\xf8\xcf\xd0"s
         "\xe0\x00\x00\x05\x42\x01\xc0\x70\x36\x36\xd6\x00\x00\x00\x00\x49\x45\x4e\x44\xae\x42\x60\x82"s;
}

}  // namespace

}  // namespace stillpoint::engine::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace stillpoint::engine;
  std::istringstream stream(fuzz::text_in(data, size));
  std::optional<World> world;
  try {
    world = read_hosted_world(stream, "/nowhere/fuzz.toml", fuzz::small_picture);
  } catch (const stillpoint::Error& error) {
    fuzz::refuse(error, "fuzz.toml");
    return 0;
  }
  fuzz::use_world(*world);
  return 0;
}
