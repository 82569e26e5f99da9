// Writes SDFormat, which is Gazebo's world format.

#include <fmt/ostream.h>

#include "formats/gltf/glb.h"
#include "formats/images/png.h"
#include "world/site/simulator_files.h"

namespace stillpoint::engine {
namespace {

void write_gray_heights(const SimulatorScene& scene, std::ostream& stream) {
  const SiteGrid& grid = scene.terrain.grid;
  std::vector<std::uint16_t> row(grid.columns);
  write_png_rows(grid.columns, grid.rows, PngPixel::gray16, stream, [&](int y) {
    const double* heights = &scene.terrain.heights[static_cast<std::size_t>(grid.rows - 1 - y) * grid.columns];
    for (int x = 0; x < grid.columns; ++x)
      row[x] =
          static_cast<std::uint16_t>(std::lround((heights[x] - scene.heights.low) / scene.heights.span() * 65535.0));
    return row.data();
  });
}

/// Writes all the hulls as one Wavefront OBJ mesh, because Gazebo is slow with thousands of shapes. Returns their mean
/// color.
glm::vec3 write_hull_mesh(std::span<const Hull> hulls, std::ostream& stream) {
  glm::vec3 color(0.0F);
  stream << "mtllib rocks.mtl\nusemtl rocks\n";
  std::size_t vertices = 1;
  std::size_t normals = 1;
  for (const Hull& hull : hulls) {
    color += glm::vec3(hull.color[0], hull.color[1], hull.color[2]) / static_cast<float>(hulls.size());
    const auto vertex = [&](std::size_t k) {
      return glm::dvec3(hull.vertices[3 * k], hull.vertices[3 * k + 1], hull.vertices[3 * k + 2]);
    };
    for (std::size_t k = 0; k < hull.vertices.size() / 3; ++k) {
      const glm::dvec3 point = glm::dvec3(hull.position.x, hull.position.y, hull.position.z) + vertex(k);
      fmt::print(stream, "v {:.4f} {:.4f} {:.4f}\n", point.x, point.y, point.z);
    }
    for (std::size_t k = 0; k < hull.indices.size(); k += 3) {
      const std::uint32_t* corner = &hull.indices[k];
      const glm::dvec3 across =
          glm::cross(vertex(corner[1]) - vertex(corner[0]), vertex(corner[2]) - vertex(corner[0]));
      if (glm::length(across) == 0.0) continue;
      const glm::dvec3 normal = glm::normalize(across);
      fmt::print(stream, "vn {0:.2f} {1:.2f} {2:.2f}\nf {3}//{6} {4}//{6} {5}//{6}\n", normal.x, normal.y, normal.z,
                 vertices + corner[0], vertices + corner[1], vertices + corner[2], normals++);
    }
    vertices += hull.vertices.size() / 3;
  }
  return color;
}

}  // namespace

void write_sdf(const SimulatorScene& scene, SimulatorFiles& files) {
  const Terrain& terrain = scene.terrain;
  write_gray_heights(scene, files.asset("heights.png"));
  write_ground_colors(terrain, files.asset("colors.png"));
  constexpr std::array<std::uint8_t, 3> straight_up{128, 128, 255};
  write_png_rows(1, 1, PngPixel::untagged_rgb, files.asset("flat.png"), [&](int /*y*/) { return straight_up.data(); });

  const double side = grid_size(terrain.grid).east;
  const EastNorth center = grid_center(terrain.grid);
  const auto heights = [&](double width) {
    return fmt::format("<uri>{0}</uri><size>{1} {1} {2}</size>", files.reference("heights.png"), width,
                       scene.heights.span());
  };
  // Gazebo's physics divides the width by the number of samples, and its renderer by the number of steps.
  const std::string for_physics = heights(side + terrain.grid.spacing);
  const std::string corner = fmt::format("{} {} {}", center.east, center.north, scene.heights.low);
  std::ostream& xml = files.main();
  fmt::print(xml, R"(<sdf version="1.9">
  <world name="{0}">
    <gravity>{1} {2} {3}</gravity>
    <light name="sun" type="directional">
      <direction>{4:.4f} {5:.4f} {6:.4f}</direction>
      <cast_shadows>true</cast_shadows>
    </light>
    <model name="terrain">
      <static>true</static>
      <link name="ground">
        <collision name="ground">
          <pose>{8} 0 0 0</pose>
          <geometry><heightmap>{12}</heightmap></geometry>
        </collision>
        <visual name="ground_visual">
          <geometry>
            <heightmap>
              {7}<pos>{8}</pos>
              <texture><diffuse>{9}</diffuse><normal>{10}</normal><size>{11}</size></texture>
            </heightmap>
          </geometry>
        </visual>
      </link>
)",
             files.model_name(), terrain.gravity.x, terrain.gravity.y, terrain.gravity.z, -scene.sun.x, -scene.sun.y,
             -scene.sun.z, heights(side), corner, files.reference("colors.png"), files.reference("flat.png"), side,
             for_physics);
  if (!terrain.hulls.empty()) {
    const glm::vec4 color = linear_color(write_hull_mesh(terrain.hulls, files.asset("rocks.obj")));
    fmt::print(files.asset("rocks.mtl"), "newmtl rocks\nKd {:.3f} {:.3f} {:.3f}\n", color.r, color.g, color.b);
    fmt::print(xml, R"(      <link name="rocks">
        <collision name="rocks"><geometry><mesh><uri>{0}</uri></mesh></geometry></collision>
        <visual name="rocks_visual"><geometry><mesh><uri>{0}</uri></mesh></geometry></visual>
      </link>
)",
               files.reference("rocks.obj"));
  }
  xml << "    </model>\n  </world>\n</sdf>\n";
}

}  // namespace stillpoint::engine
