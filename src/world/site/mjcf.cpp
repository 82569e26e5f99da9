// Writes MJCF, which is MuJoCo's model format.

#include <fmt/ostream.h>
#include <fmt/ranges.h>

#include "base/little_endian.h"
#include "world/site/simulator_files.h"

namespace stillpoint::engine {
namespace {

/// MuJoCo's binary height field has the numbers of rows and columns, and then floats from the southwest corner. MuJoCo
/// stretches them to the range from 0 to 1.
void write_height_field(const SimulatorScene& scene, std::ostream& stream) {
  std::string bytes;
  put(bytes, std::int32_t{scene.terrain.grid.rows}, std::int32_t{scene.terrain.grid.columns});
  for (const double height : scene.terrain.heights) put(bytes, static_cast<float>(height - scene.heights.low));
  stream << bytes;
}

}  // namespace

void write_mjcf(const SimulatorScene& scene, SimulatorFiles& files) {
  const Terrain& terrain = scene.terrain;
  write_height_field(scene, files.asset("heights.bin"));
  write_ground_colors(terrain, files.asset("colors.png"));

  const std::string name = files.model_name();
  const EastNorth size = grid_size(terrain.grid);
  const EastNorth center = grid_center(terrain.grid);
  // The range is the true one even if it is tiny, because MuJoCo stretches the heights to it.
  const double rise = std::max(std::ranges::max(terrain.heights) - scene.heights.low, 1e-9);
  std::ostream& xml = files.main();
  fmt::print(xml, R"(<mujoco model="{0}">
  <option gravity="{1} {2} {3}"/>
  <asset>
    <hfield name="{0}_ground" file="{4}" size="{6} {7} {8} 1"/>
    <texture name="{0}_ground" type="2d" file="{5}"/>
    <material name="{0}_ground" texture="{0}_ground" specular="0"/>
)",
             name, terrain.gravity.x, terrain.gravity.y, terrain.gravity.z, files.reference("heights.bin"),
             files.reference("colors.png"), size.east / 2, size.north / 2, rise);
  for (std::size_t k = 0; k < terrain.hulls.size(); ++k)
    fmt::print(xml, "    <mesh name=\"{}_{}\" vertex=\"{:.4g}\"/>\n", name, k,
               fmt::join(terrain.hulls[k].vertices, " "));
  fmt::print(xml, R"(  </asset>
  <worldbody>
    <light name="{0}_sun" directional="true" dir="{1:.4f} {2:.4f} {3:.4f}" castshadow="false"/>
    <geom name="{0}_ground" type="hfield" hfield="{0}_ground" material="{0}_ground" pos="{4} {5} {6}"/>
)",
             name, -scene.sun.x, -scene.sun.y, -scene.sun.z, center.east, center.north, scene.heights.low);
  for (std::size_t k = 0, part = 0; k < terrain.hulls.size(); ++k) {
    const Hull& hull = terrain.hulls[k];
    part = k > 0 && terrain.hulls[k - 1].id == hull.id ? part + 1 : 0;
    fmt::print(xml,
               "    <geom name=\"{0}_{1}_{2}\" type=\"mesh\" mesh=\"{0}_{3}\" pos=\"{4:.4f} {5:.4f} {6:.4f}\" "
               "rgba=\"{7:.3f} 1\"/>\n",
               name, hull.id, part, k, hull.position.x, hull.position.y, hull.position.z, fmt::join(hull.color, " "));
  }
  xml << "  </worldbody>\n</mujoco>\n";
}

}  // namespace stillpoint::engine
