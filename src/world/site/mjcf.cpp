// Writes MJCF, which is MuJoCo's model format. The file is meant to be included in a robot's model, so it must not
// depend on that model's `meshdir`, or on its defaults for a mesh's scale and a geom's collisions.

#include <fmt/ostream.h>
#include <fmt/ranges.h>

#include "base/interrupts.h"
#include "world/site/simulator_files.h"

namespace stillpoint::engine {

void write_mjcf(const SimulatorScene& scene, SimulatorFiles& files) {
  const Terrain& terrain = scene.terrain;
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
    <texture name="{0}_ground" type="2d" file="{4}"/>
    <material name="{0}_ground" texture="{0}_ground" specular="0"/>
    <hfield name="{0}_ground" nrow="{5}" ncol="{6}" size="{7} {8} {9} 1" elevation="
)",
             name, terrain.gravity.x, terrain.gravity.y, terrain.gravity.z, files.reference("colors.png"),
             terrain.grid.rows, terrain.grid.columns, size.east / 2, size.north / 2, rise);
  // The rows start in the north, and are in tenths of a millimeter.
  const auto columns = static_cast<std::size_t>(terrain.grid.columns);
  std::vector<std::int64_t> row(columns);
  for (std::size_t end = terrain.heights.size(); end > 0; end -= columns) {
    check_interrupt();
    for (std::size_t k = 0; k < columns; ++k)
      row[k] = std::llround((terrain.heights[end - columns + k] - scene.heights.low) * 1e4);
    fmt::print(xml, "{}\n", fmt::join(row, " "));
  }
  xml << "\"/>\n";
  for (std::size_t k = 0; k < terrain.hulls.size(); ++k)
    fmt::print(xml, "    <mesh name=\"{}_{}\" scale=\"1 1 1\" vertex=\"{:.4g}\"/>\n", name, k,
               fmt::join(terrain.hulls[k].vertices, " "));
  // Each geom states its rotation, because it would otherwise take the default of a model that includes this file.
  fmt::print(xml, R"(  </asset>
  <worldbody>
    <light name="{0}_sun" directional="true" dir="{1:.4f} {2:.4f} {3:.4f}" castshadow="false"/>
    <geom name="{0}_ground" type="hfield" hfield="{0}_ground" material="{0}_ground" pos="{4} {5} {6}" euler="0 0 0" contype="1" conaffinity="1"/>
)",
             name, -scene.sun.x, -scene.sun.y, -scene.sun.z, center.east, center.north, scene.heights.low);
  for (std::size_t k = 0, part = 0; k < terrain.hulls.size(); ++k) {
    const Hull& hull = terrain.hulls[k];
    part = k > 0 && terrain.hulls[k - 1].id == hull.id ? part + 1 : 0;
    fmt::print(xml,
               "    <geom name=\"{0}_{1}_{2}\" type=\"mesh\" mesh=\"{0}_{3}\" pos=\"{4:.4f} {5:.4f} {6:.4f}\" "
               "euler=\"0 0 0\" rgba=\"{7:.3f} 1\" contype=\"1\" conaffinity=\"1\"/>\n",
               name, hull.id, part, k, hull.position.x, hull.position.y, hull.position.z, fmt::join(hull.color, " "));
  }
  xml << "  </worldbody>\n</mujoco>\n";
}

}  // namespace stillpoint::engine
