// `export mjcf` and `export sdf` write a world for a simulator, and `export craters` and `export boulders` write lists.

#include "cli/commands/export_site.h"

#include <iostream>

#include <fmt/ostream.h>

#include "cli/options/output.h"
#include "cli/options/region.h"
#include "world/site/catalogs.h"
#include "world/site/simulator_files.h"

namespace stillpoint::engine::app {
namespace {

constexpr std::array<std::string_view, 3> rocks_names{"hulls", "baked", "none"};

struct SiteExport : Command {
  SiteExport(const Parser& own, const char* placeholder, const char* help)
      : Command(own), output(own.required(), "-o,--output", placeholder, help) {}

  WorldOptions source{*this};
  Text output;
  RegionOptions region{parser, false};
  Flag force{parser, "--force", "Overwrite the output"};

  /// Calls `write(world, site, region)` with a site on the ground at the middle of the region.
  template <class Write>
  void with_site(const Write& write) const {
    const World world = source.open();
    region.require();
    const Ground& ground = ground_of(world);
    const Region area = region.resolve(ground.shape());
    check_new(*output, force);
    const Coordinates where = region.center.value_or(ground.shape().coordinates(area.site(0.5, 0.5)));
    const SiteFrame frame(ground.shape(), where, ground.height(ground.shape().site(where)));
    const Workers workers{thread_count()};
    write(world, SiteGround{ground, body_index(world), frame, workers}, area);
  }
};

template <Simulator Target>
struct SimulatorExport : SiteExport {
  static constexpr bool for_mujoco = Target == Simulator::mujoco;
  explicit SimulatorExport(const Parser& own)
      : SiteExport(own, for_mujoco ? "FILE.xml" : "FILE.sdf",
                   "The world. What it refers to goes in a folder beside it") {}

  Option<double> resolution{parser.required(), "--resolution", "METERS", number(0.1, 0.001, 1e7),
                            "How far apart the heights are"};
  Option<Rocks> rocks{parser, "--rocks", "HOW", choice<Rocks>(rocks_names),
                      "hulls, baked into the heights, or none (default: hulls)"};
  Option<double> min_size{parser, "--min-size", "METERS", number(0.2, 0.0, 1e6),
                          "Bake smaller rocks (default: enough to leave 4,000 hulls at most)"};

  void run() const {
    if (simulator_of(output.file()) != Target) check_output("-o", output.file(), {for_mujoco ? ".xml" : ".sdf"});
    with_site([&](const World& world, const SiteGround& site, const Region& area) {
      const glm::dvec2 meters = region.extent ? glm::dvec2(*region.extent) : area.meters();
      const auto [grid, hulls] = export_for_simulator(
          site, world.ephemeris(), Target, output.file(),
          {{meters.x, meters.y}, {}, {*resolution, rocks.value_or(Rocks::hulls), min_size.value}, force});
      fmt::print(std::cout,
                 "{}: {} by {} heights, {:.6g} m apart, and {} hulls\nIts x is east, y north and z up from "
                 "{:.7f},{:.7f}, at a height of {:.3f} m.\n",
                 *output, grid.columns, grid.rows, grid.spacing, hulls, site.frame.where.lat, site.frame.where.lon,
                 site.frame.height);
    });
  }
};

template <class Feature>
struct CatalogExport : SiteExport {
  static constexpr bool of_craters = std::is_same_v<Feature, Crater>;
  explicit CatalogExport(const Parser& own) : SiteExport(own, "FILE.csv", "The list, largest first") {}

  Option<double> min_diameter{parser.required(), "--min-diameter", "METERS", number(1.0, 0.0, 1e9),
                              "Leave out anything smaller"};

  /// Returns how far the region reaches from the site, along the ground.
  static double reach_of(const SiteGround& site, const Region& area) {
    const Shape& shape = site.ground.shape();
    const Site middle = shape.site(site.frame.where);
    double chord = 0.0;
    for (int k = 0; k < 17 * 17; ++k) {
      const glm::dvec2 at = glm::dvec2(glm::ivec2(k % 17, k / 17)) / 16.0;
      chord = std::max(chord, glm::distance(area.site(at.x, at.y).at, middle.at));
    }
    // An arc is longer than its chord, by up to 57%.
    return chord * (1.02 + 0.3 * chord * shape.curvature()) *
           (1.0 + std::max(site.frame.height, 0.0) * shape.curvature());
  }

  void run() const {
    check_output("-o", output.file(), {".csv"});
    with_site([&](const World& /*world*/, const SiteGround& site, const Region& area) {
      OutputFile file(output.file());
      const Shape& shape = site.ground.shape();
      std::vector<Feature> features;
      if constexpr (of_craters) {
        features = list_craters(site, {}, reach_of(site, area), *min_diameter);
      } else {
        features = list_boulders(site, {}, reach_of(site, area), *min_diameter);
      }
      std::erase_if(features,
                    [&](const Feature& feature) { return !area.contains(shape.site(feature.location.where)); });
      fmt::print(file.stream(), "id,{},elevation,east,north,up,diameter,{}\n", shape.flat() ? "x,y" : "lat,lon",
                 of_craters ? "depth,age" : "height,scatter");
      for (const Feature& feature : features) {
        const auto& [where, elevation] = feature.location;
        fmt::print(file.stream(), "{},{:.9f},{:.9f},{:.3f},{:.3f},{:.3f},{:.3f},{:.3f},", feature.id, where.lat,
                   where.lon, elevation, feature.position.x, feature.position.y, feature.position.z, feature.diameter);
        if constexpr (of_craters) {
          fmt::print(file.stream(), "{:.3f},{:.3f}\n", feature.depth, feature.age);
        } else {
          fmt::print(file.stream(), "{:.3f},{:d}\n", feature.height, feature.scatter);
        }
      }
      file.commit();
      fmt::print(std::cout, "{}: {} {}\n", *output, features.size(), of_craters ? "craters" : "boulders");
    });
  }
};

}  // namespace

void add_site_exports(const Parser& group) {
  group.add_command<SimulatorExport<Simulator::mujoco>>(
      "mjcf", "A site for MuJoCo, with its rocks and gravity",
      "moon --center -89.45,-137.3 --extent 60 --resolution 0.1 -o site.xml");
  group.add_command<SimulatorExport<Simulator::gazebo>>(
      "sdf", "A site for Gazebo, with its rocks and gravity",
      "moon --center -89.45,-137.3 --extent 51.2 --resolution 0.1 -o site.sdf");
  group.add_command<CatalogExport<Crater>>("craters", "A list of craters, with their diameters, depths and ages",
                                           "moon --center 39.3,-5.6 --extent 2000 --min-diameter 10 -o craters.csv");
  group.add_command<CatalogExport<Boulder>>(
      "boulders", "A list of stones and rocks, with their diameters and heights",
      "moon --center 39.32849,-5.58806 --extent 30 --min-diameter 0.2 -o boulders.csv");
}

}  // namespace stillpoint::engine::app
