// A site's catalogs, maps and tiles. tests/python/ loads its exports in MuJoCo.

#include <numbers>
#include <set>

#include "stillpoint/stillpoint_terrain.h"
#include "stillpoint/tile_stream.h"
#include "support/errors.h"
#include "support/folder.h"

namespace stillpoint {
namespace {

using engine::test::error_of;
using testing::HasSubstr;

constexpr Coordinates lunar_landing{39.32849, -5.58806};

World world_of_keys(const std::string& body) { return World::from_memory("format = 1\n[[body]]\n" + body); }

/// Casts straight down at each point of a square grid.
Returns from_above(const Site& site, double half_side, double spacing, const Targets& targets = {}) {
  const int side = static_cast<int>(std::lround(2 * half_side / spacing)) + 1;
  std::vector<Vec3> origins;
  for (int row = 0; row < side; ++row) {
    for (int column = 0; column < side; ++column)
      origins.push_back({column * spacing - half_side, half_side - row * spacing, 100});
  }
  return site.cast(origins, std::vector<Vec3>(origins.size(), {0, 0, -1}), {.targets = targets});
}

TEST(Catalogs, EveryHollowIsAListedCraterOfItsDepthAndWidth) {
  for (const auto& [body, more] : {std::pair("size = 100000", ""),
                                   {"radius = 3000", ""},
                                   {"shape = 'wgs84'", ", warp = { wavelength = 900, amplitude = 60 }"}}) {
    SCOPED_TRACE(body);
    const World world = world_of_keys(
        std::string(body) + "\nlayer = [{ kind = 'craters', wavelength = 100, octaves = 1, age = 0.5" + more + " }]");
    const Site site(world, {80, 20}, {.height = 0});
    const std::vector<Crater> craters = site.craters(700, 0);
    ASSERT_GT(craters.size(), 60U);
    const auto height_at = [&](double east, double north) {
      return site.locations(std::array{Vec3{east, north, site.height(east, north)}})[0].height;
    };
    for (const Crater& crater : craters) {
      EXPECT_NEAR(crater.location.height, world.ground().height(crater.location.where), 1e-3);
      const Site own(world, crater.location.where);
      double rim = 0;
      double crest = 0;
      for (int step = 1; step < 150; ++step) {
        const double height = own.locations(std::array{
            Vec3{step * crater.diameter / 200, 0, own.height(step * crater.diameter / 200, 0)}})[0]
                                  .height;
        if (height > rim) std::tie(rim, crest) = std::pair(height, step / 100.0);
      }
      EXPECT_NEAR(rim - crater.location.height, crater.depth, 0.05 * crater.depth + 0.002);
      EXPECT_NEAR(crest, 1.04, 0.22);
      EXPECT_LE(crater.age, 0.5);
    }
    for (int k = 0; k < 90 * 90; ++k) {
      const EastNorth at{10.0 * (k % 90 - 45), std::floor(k / 90.0 - 45) * 10};
      const auto holds = [&](const Crater& crater) {
        return std::hypot(at.east - crater.position.x, at.north - crater.position.y) < 0.65 * crater.diameter;
      };
      EXPECT_TRUE(height_at(at.east, at.north) > -0.01 || std::ranges::any_of(craters, holds))
          << at.east << ", " << at.north;
    }
  }
}

TEST(Catalogs, ACraterIsTheSameFromEverySiteAndIsGoneUnderAPad) {
  World world = World::open("moon");
  const Site site(world, {-90, 0});
  const Crater crater = site.craters(300, 5).back();
  const std::vector<Crater> again = Site(world, crater.location.where).craters(0.01, 5);
  ASSERT_EQ(again.size(), 1U);
  EXPECT_EQ(again[0].id, crater.id);
  EXPECT_NEAR(again[0].depth, crater.depth, 1e-4);
  world.flatten({.path = {{crater.location.where}}, .radius = 10});
  EXPECT_EQ(std::ranges::count(site.craters(300, 5), crater.id, &Crater::id), 0);
  EXPECT_EQ(site.craters(unlimited, 100000).size(), Site(world, {10, 10}).craters(1e7, 100000).size());
  EXPECT_THAT(error_of([&] { return site.craters(100000, 1); }), HasSubstr("smaller radius"));
  EXPECT_THAT(error_of([&] { return site.boulders(NAN, 1); }), HasSubstr("the radius"));
}

TEST(Catalogs, BouldersAreWhatRaysMeet) {
  const World moon = World::open("moon");
  const World field = world_of_keys(
      "radius = 1e6\nscatter = [{ kind = 'rock', coverage = 0.08, decay = 2 }, { kind = 'bush', on = 'sand' }]");
  for (const World& world : {moon, field}) {
    const Site site(world, lunar_landing);
    const std::vector<Boulder> boulders = site.boulders(11, 0);
    std::map<std::uint64_t, int> seen;
    for (const std::uint64_t id : from_above(site, 6, 0.04, {.stone_ids = true}).id) seen[id] += 1;
    double listed_area = 0;
    double seen_area = 0;
    for (const Boulder& boulder : boulders) {
      const int rays = seen[boulder.id];
      seen.erase(boulder.id);
      if (boulder.diameter < 0.3 ||
          std::max(std::abs(boulder.position.x), std::abs(boulder.position.y)) > 6 - boulder.diameter)
        continue;
      listed_area += std::numbers::pi / 4 * boulder.diameter * boulder.diameter;
      seen_area += rays * 0.04 * 0.04;
      const double top =
          100 - site.cast(std::array{Vec3{boulder.position.x, boulder.position.y, 100}}, std::array{Vec3{0, 0, -1}})
                    .distance[0];
      EXPECT_GT(top - boulder.position.z, 0.7 * boulder.height);
    }
    EXPECT_GT(listed_area, 3);
    EXPECT_NEAR(seen_area / listed_area, 0.96, 0.06) << "boulders overlap a little";
    // What is left is bare ground, and the odd sliver of a stone that sticks out of a larger one.
    seen.erase(0);
    EXPECT_LE(seen.size(), boulders.size() / 200);
  }
  const std::vector<Boulder> large = Site(moon, lunar_landing).boulders(22, 0.2);
  EXPECT_EQ(std::ranges::count_if(large,
                                  [](const Boulder& boulder) {
                                    return std::max(std::abs(boulder.position.x), std::abs(boulder.position.y)) < 15;
                                  }),
            451);
  EXPECT_TRUE(Site(moon, {0, 0}).boulders(5, 0.1).empty()) << "a mask leaves no stones there";
}

TEST(Catalogs, APictureHasTheIdsOfStonesOnlyOnRequest) {
  const Site site(World::open("moon"), lunar_landing);
  const auto ids = [&](bool stone_ids) {
    const Picture picture = site.render(Pinhole::with_fov(60, 96, 96), Pose::of_camera({0, 0, 5}, {.pitch = -90}),
                                        {.color = false, .stone_ids = stone_ids});
    return std::set(picture.id.begin(), picture.id.end());
  };
  std::set<std::uint64_t> unknown = ids(true);
  EXPECT_GT(unknown.size(), ids(false).size() + 100);
  for (const Boulder& boulder : site.boulders(8, 0)) unknown.erase(boulder.id);
  EXPECT_LE(unknown.size(), 3U);
}

TEST(Maps, HaveTheHeightsThatRaysFindWithAndWithoutRocks) {
  const std::string rocky =
      "preset = 'moon'\nextend = true\nscatter = [{ kind = 'rock', coverage = 0.1 }, { kind = 'bush', on = 'sand', "
      "spacing = 3 }]";
  const Site site(world_of_keys(rocky), lunar_landing);
  const Site bare(world_of_keys("preset = 'moon'\nextend = true\nlayer = [{ name = 'rocks', density = 0 }]"),
                  lunar_landing, {.height = site.origin().height});
  const SiteMap with = site.map({{10, 10}, 0.2});
  const SiteMap without = site.map({{10, 10}, 0.2, {}, false});
  const Returns all = from_above(site, 5, 0.2);
  const Returns ground = from_above(bare, 5, 0.2, {.scatter = false});
  ASSERT_EQ(with.height.size(), all.distance.size());
  std::array<int, 4> met{};
  for (std::size_t k = 0; k < all.distance.size(); ++k) {
    const bool on_plant = all.what[k] == What::scatter && all.kind[k] != ScatterKind::rock;
    met.at(static_cast<int>(all.kind[k])) += all.what[k] == What::scatter ? 1 : 0;
    EXPECT_TRUE(on_plant ? with.height[k] < 100 - all.distance[k]
                         : std::abs(with.height[k] - 100 + all.distance[k]) < 0.003)
        << k;
    EXPECT_NEAR(without.height[k], 100 - ground.distance[k], 0.002) << k;
  }
  EXPECT_GT(std::min(met[0], met[3]), 30);
}

TEST(Maps, SlopeAndRoughnessAreThoseOfThePlaneThatFitsADisc) {
  const Site site(world_of_keys("size = 10000\nlayer = [{ wavelength = 20, amplitude = 6 }]"), {100, -50});
  const SiteMap map = site.map({{150, 2}, 0.5, {3, 4}, true, 3});
  ASSERT_EQ(std::pair(map.grid.columns, map.grid.rows), std::pair(301, 5));
  EXPECT_EQ(map.geotransform, (std::array<double, 6>{27.75, 0.5, 0, -44.75, 0, -0.5}));
  for (const int column : {0, 255, 256, 300}) {
    std::vector<Vec3> samples;
    Vec3 fit;
    for (int k = 0; k < 49; ++k) {
      const EastNorth at{0.5 * (k % 7 - 3), 0.5 * std::floor(k / 7.0 - 3)};
      if (std::hypot(at.east, at.north) <= 1.5)
        samples.push_back({at.east, at.north, site.height(-72 + 0.5 * column + at.east, 4.5 + at.north)});
    }
    ASSERT_EQ(samples.size(), 29U);
    for (const Vec3& at : samples) fit = {fit.x + at.x * at.z / 17, fit.y + at.y * at.z / 17, fit.z + at.z / 29};
    double squares = 0;
    for (const Vec3& at : samples) squares += std::pow(at.z - fit.z - fit.x * at.x - fit.y * at.y, 2) / 29;
    const double angle = std::atan(std::hypot(fit.x, fit.y));
    EXPECT_NEAR(map.slope[301 + column], angle * 180 / std::numbers::pi, 1e-6);
    EXPECT_NEAR(map.roughness[301 + column], std::sqrt(squares) * std::cos(angle), 1e-6);
  }
  // Slope is measured from the local horizontal, which leans by 30 degrees at the edge of this map.
  const SiteMap globe = Site(world_of_keys("radius = 10000"), {0, 0}).map({{10000, 100}, 50});
  EXPECT_LT(std::ranges::max(globe.slope), 0.01);
  EXPECT_THAT(error_of([&] { return site.map({{10, 10}, 1, {}, true, 1}); }), HasSubstr("the baseline"));
  EXPECT_THAT(error_of([&] { return site.map({{1000, 1000}, 0.01}); }), HasSubstr("coarser"));
}

TEST(Tiles, BakeTheirRocksUnlessToldOtherwise) {
  const Site site(world_of_keys("preset = 'moon'\nextend = true\nscatter = [{ kind = 'rock', coverage = 0.05 }]"),
                  lunar_landing);
  const auto hulls = [&](const TerrainOptions& terrain) {
    return TileStream(site, {.radius = 0, .terrain = terrain}).update({}).at(0).terrain.hulls.size();
  };
  EXPECT_EQ(hulls({.resolution = 0.5}), 0U);
  EXPECT_GT(hulls({.resolution = 0.5, .rocks = Rocks::hulls}), 0U);
}

TEST(Tiles, AlwaysCoverTheRadiusAndFollowEdits) {
  World world = world_of_keys("preset = 'moon'\nextend = true\nscatter = [{ kind = 'rock', coverage = 0.05 }]");
  const Site site(world, lunar_landing);
  TileStream stream(site, {4, 3, {0.5, Rocks::hulls, 0.3}});
  std::vector<Tile> slots(stream.slots());
  std::size_t loaded = 0;
  for (int step = 0; step < 300; ++step) {
    // The point wavers, and jumps once.
    const EastNorth at{-0.1 * step + (step % 2) * 0.6, step < 200 ? 0.05 * step : -500.0};
    for (Tile& tile : stream.update(at)) {
      ++loaded;
      slots.at(tile.slot) = std::move(tile);
    }
    for (const EastNorth& offset : {EastNorth{-3, -3}, {2.999, 2.999}}) {
      EXPECT_TRUE(std::ranges::any_of(slots, [&](const Tile& tile) {
        return tile.column == std::floor((at.east + offset.east) / 4) &&
               tile.row == std::floor((at.north + offset.north) / 4);
      })) << step;
    }
  }
  EXPECT_LT(loaded, 60U);
  std::set<std::uint64_t> ids;
  for (const Tile& tile : slots) {
    for (const Hull& hull : tile.terrain.hulls) EXPECT_TRUE(ids.insert(hull.id).second);
    const auto east = std::ranges::find_if(
        slots, [&](const Tile& other) { return other.column == tile.column + 1 && other.row == tile.row; });
    for (int row = 0; row < 9 && east != slots.end(); ++row)
      EXPECT_EQ(tile.terrain.heights[9 * row + 8], east->terrain.heights[9 * row]);
  }
  EXPECT_GT(ids.size(), 5U);

  world.flatten({.path = {{{0, 0}}}, .radius = 5});
  EXPECT_TRUE(stream.update({-29.5, -500}).empty());
  world.flatten(
      {.path = {{site.locations(std::array{Vec3{-30, -502, site.height(-30, -502)}})[0].where}}, .radius = 0.6});
  EXPECT_EQ(stream.update({-29.5, -500}).size(), 1U);
  world.flatten(
      {.path = {{site.locations(std::array{Vec3{-29.5, -500, 0}})[0].where, site.origin().height + 7}}, .radius = 50});
  const std::vector<Tile> changed = stream.update({-29.5, -500});
  ASSERT_EQ(std::ssize(changed), stream.slots());
  EXPECT_NEAR(changed[0].terrain.heights[0], 7, 0.1);
  EXPECT_THAT(error_of([&] { return TileStream(site, {1, 1, {0.3}}).slots(); }), HasSubstr("such as 0.9 m"));
  EXPECT_THAT(error_of([&] { return stream.update({NAN, 0}); }), HasSubstr("the point"));
}

TEST(SimulatorExports, ReplaceOnlyTheirOwnFiles) {
  const engine::test::Folder folder;
  const Site site(World::open("moon"), lunar_landing);
  const auto write = [&](const std::string& name, bool overwrite = false) {
    return error_of([&] { site.export_to(folder / name, {{4, 4}, {}, {0.5}, overwrite}); });
  };
  folder.write("rover.xml", "<mujoco/>");
  EXPECT_THAT(write("rover.xml"), HasSubstr("not from an earlier export"));
  EXPECT_THAT(write("site.obj"), HasSubstr(".xml for MuJoCo"));
  EXPECT_THAT(write("none/site.xml"), HasSubstr("cannot write"));
  EXPECT_EQ(folder.read("rover.xml"), "<mujoco/>");
  EXPECT_EQ(folder.file_count(), 1);
  for (const char* name : {"a&b.sdf", "a&b.sdf", "a&b.xml"}) EXPECT_EQ(write(name), "(no error)");
  EXPECT_EQ(write("world.sdf"), "(no error)");
  EXPECT_THAT(folder.read("world.sdf"), HasSubstr("<world name=\"site_world\">"));
  EXPECT_THAT(folder.read("a&b.sdf"), HasSubstr("<uri>a&#38;b_sdf_assets/heights.png</uri><size>4.125 4.125 "));
  EXPECT_EQ(write("rover.xml", true), "(no error)");
}

TEST(CTerrain, HasTheCatalogsMapsAndTilesOfASite) {
  const Site same(World::open("moon"), lunar_landing);
  stillpoint_world* world = nullptr;
  stillpoint_site* site = nullptr;
  ASSERT_EQ(stillpoint_world_open("moon", nullptr, &world), STILLPOINT_OK);
  ASSERT_EQ(stillpoint_site_create(world, 0, {lunar_landing.lat, lunar_landing.lon}, nullptr, &site), STILLPOINT_OK);
  std::size_t count = 0;
  stillpoint_crater crater{sizeof crater};
  EXPECT_EQ(stillpoint_site_craters(site, 5, 6, 50, 2, &crater, 1, &count), STILLPOINT_OK);
  EXPECT_EQ(count, same.craters(50, 2, {5, 6}).size());
  EXPECT_EQ(crater.depth, same.craters(50, 2, {5, 6})[0].depth);
  stillpoint_boulder boulder{sizeof boulder};
  EXPECT_EQ(stillpoint_site_boulders(site, 5, 6, 9, 0.2, &boulder, 1, &count), STILLPOINT_OK);
  EXPECT_EQ(boulder.height, same.boulders(9, 0.2, {5, 6})[0].height);

  const stillpoint_pinhole camera{sizeof camera, {100, 0, 50, 0, 100, 40, 0, 0, 1}, 100, 80};
  const stillpoint_pose pose{{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, -2, 0, 0, 0, 1}};
  stillpoint_vec3 point{1, -1, 2};
  EXPECT_EQ(stillpoint_project(&camera, &pose, &point, 1, &point), STILLPOINT_OK);
  EXPECT_EQ((Vec3{point.x, point.y, point.z}), (Vec3{75, 15, 4}));

  const stillpoint_map_options options{sizeof options, true, 1, 2, 6, 4, 0.5, 2};
  stillpoint_map* map = nullptr;
  ASSERT_EQ(stillpoint_site_make_map(site, &options, &map), STILLPOINT_OK);
  const SiteMap expected = same.map({{6, 4}, 0.5, {1, 2}, false, 2});
  EXPECT_EQ(std::vector(map->slope, map->slope + map->rows * map->columns), expected.slope);
  EXPECT_EQ(map->crs, expected.crs);
  stillpoint_free_map(map);

  const stillpoint_terrain_options terrain{sizeof terrain, STILLPOINT_ROCKS_AS_HULLS, 1};
  stillpoint_tile_stream* stream = nullptr;
  ASSERT_EQ(stillpoint_tile_stream_create(site, 40, 0, &terrain, &stream), STILLPOINT_OK);
  std::vector<double> sums;
  const auto on_tile = [](void* user, const stillpoint_tile* tile) {
    double sum = tile->heights[7];
    for (const stillpoint_hull* hull : std::span(tile->hulls, tile->hull_count)) sum += hull->vertices[1];
    static_cast<std::vector<double>*>(user)->push_back(sum);
  };
  EXPECT_EQ(stillpoint_tile_stream_update(stream, 0, 0, on_tile, &sums), STILLPOINT_OK);
  for (std::size_t k = 0; const Tile& tile : TileStream(same, {40, 0, {1, Rocks::hulls}}).update({})) {
    double sum = tile.terrain.heights[7];
    for (const Hull& hull : tile.terrain.hulls) sum += hull.vertices[1];
    EXPECT_EQ(sums.at(k++), sum);
  }
  const engine::test::Folder folder;
  EXPECT_EQ(stillpoint_site_export(site, (folder / "a.xml").c_str(), 0, 0, 4, 6, &terrain, false), STILLPOINT_OK);
  EXPECT_THAT(folder.read("a.xml"), HasSubstr("size=\"2 3 "));
  stillpoint_tile_stream_destroy(stream);
  stillpoint_site_destroy(site);
  stillpoint_world_close(world);
}

}  // namespace
}  // namespace stillpoint
