#include "ground/query/shell.h"
#include "support/errors.h"
#include "support/pyramids.h"

namespace stillpoint::engine::test {
namespace {

std::vector<Site> sample_sites(int count, double extent = 1.1 * SamplePyramid::outer) {
  Random random(1);
  std::vector<Site> sites(count);
  for (Site& site : sites) site = Shape::sphere(SamplePyramid::radius).site(SamplePyramid::place(random, extent));
  return sites;
}

std::vector<double> heights_of(const Ground& ground, std::span<const Site> sites) {
  std::vector<double> heights(sites.size());
  ground.heights(sites, heights);
  return heights;
}

TEST(OneGround, RealGroundHasItsGoldenHashOnEveryInstructionSetAndForSingleSites) {
  const std::vector<Site> sites = sample_sites(20000);
  for (const Simd simd : available_simd()) {
    const Ground ground = body_from(rich_real_keys(), simd).ground;
    const std::vector<double> heights = heights_of(ground, sites);
    Hasher hasher;
    for (const double height : heights) hasher.add_number(height);
    EXPECT_EQ(hasher.value(), 0x03bae1b53b52b684U) << name_of(simd);
    for (std::size_t k = 0; k < sites.size(); k += 41) ASSERT_EQ(ground.height(sites[k]), heights[k]);
  }
}

TEST(OneGround, TheLimitedCubicHasItsGoldenHashOnAGlobeAndAPlane) {
  for (const auto& [plane, golden] : {std::pair(false, 0x9fe3da5c74e4f54aULL), {true, 0x2619dcb443244358ULL}}) {
    std::vector<Site> sites = sample_sites(5000);
    Random random(1);
    for (Site& site : sites)
      site = plane ? Site{{random.between(-15000, 15000), random.between(-15000, 15000), 0}} : site;
    for (const Simd simd : available_simd()) {
      Hasher hasher;
      for (const double height : heights_of(body_from(cliff_keys(plane, ""), simd).ground, sites))
        hasher.add_number(height);
      EXPECT_EQ(hasher.value(), golden) << name_of(simd);
    }
  }
}

TEST(Elevation, CliffsHaveNoStepAtATileOrACubeEdge) {
  const Ground ground = body_from(cliff_keys(false)).ground;
  const Shape& shape = ground.shape();
  for (const Site& site : sample_sites(6000)) {
    const Cell cell = shape.cell(site, 5);
    const double along = site.at.x - std::floor(site.at.x);
    for (const double edge : {0.0, 1.0}) {
      const auto height = [&](double i, double j) {
        return ground.height(shape.site(cell.face, cell.face_point(i, j)));
      };
      ASSERT_NEAR(height(edge - 1e-9, along), height(edge + 1e-9, along), 1e-3);
      ASSERT_NEAR(height(along, edge - 1e-9), height(along, edge + 1e-9), 1e-3);
    }
  }
}

TEST(Elevation, IsTheDataWithinAndTheLayersBeforeItBeyond) {
  const std::string before = "{ wavelength = 700, amplitude = 90 },";
  const Ground ground = body_from(real_keys(before, ", detail = 0", "")).ground;
  const Ground doubled = body_from(real_keys("", ", detail = 0, scale = 2, offset = 7", "")).ground;
  const Ground bare = body_from("radius = 200000\nlayer = [" + before + "]").ground;
  for (const Site& site : sample_sites(2000)) {
    const double away = glm::distance(site.at, SamplePyramid::site_at(0, 0).at);
    const double geoid = 30 * site.at.z / SamplePyramid::radius;
    const double real = SamplePyramid::truth().height(site) + geoid;
    const double height = ground.height(site);
    if (away > SamplePyramid::outer + 150) {
      ASSERT_EQ(height, bare.height(site));
    } else if (away < SamplePyramid::inner - 150) {
      ASSERT_NEAR(height, real, 3);
      ASSERT_NEAR(doubled.height(site), 2 * (height - geoid) + geoid + 7, 0.01);
    } else {
      ASSERT_NEAR(height, (real + bare.height(site)) / 2, std::abs(real - bare.height(site)) / 2 + 3);
    }
  }
}

TEST(Elevation, HasNoStepAtATileOrACubeEdgeAndNoCreaseOfItsOwn) {
  const Ground rich = body_from(rich_real_keys()).ground;
  const Ground plain = body_from(real_keys("", ", detail = 0", "")).ground;
  const Shape& shape = rich.shape();
  int cube_edges = 0;
  for (const Site& site : sample_sites(1500)) {
    const Cell cell = shape.cell(site, 5);
    const double along = site.at.x - std::floor(site.at.x);
    for (const Edge edge : all_edges) {
      const int number = static_cast<int>(edge);
      const auto height = [&](const Ground& ground, double past) {
        const double across = (number == 1 || number == 2 ? 1.0 : 0.0) + past / shape.cell_width(5);
        return ground.height(
            shape.site(cell.face, number % 2 == 0 ? cell.face_point(along, across) : cell.face_point(across, along)));
      };
      const bool of_cube = cube_neighbor(cell, edge).face != cell.face;
      cube_edges += of_cube ? 1 : 0;
      ASSERT_NEAR(height(rich, -1e-5), height(rich, 1e-5), 1e-3);
      const Site on_edge = shape.site(cell.face, cell.face_point(0.5, 0.5));
      if (glm::distance(on_edge.at, SamplePyramid::site_at(0, 0).at) > SamplePyramid::inner - 7000) continue;
      ASSERT_NEAR(height(plain, -0.01) + height(plain, 0.01), 2 * height(plain, 0), of_cube ? 1e-3 : 1e-5);
    }
  }
  EXPECT_GT(cube_edges, 300);
}

TEST(Elevation, DetailGoesDownToCentimetersAndErosionAndCratersGoOnTop) {
  const Ground smooth = body_from(real_keys("", ", detail = 0", "")).ground;
  const std::vector<Site> sites = sample_sites(3000, 8000);
  const auto bumpiness = [&](const Ground& ground, double step) {
    double sum = 0;
    for (const Site& site : sites) {
      const glm::dvec3 way = glm::normalize(glm::cross(site.at, {0, 0, 1})) * step;
      sum += std::abs(ground.height({site.at - way}) + ground.height({site.at + way}) - 2 * ground.height(site));
    }
    return sum / static_cast<double>(sites.size()) / step;
  };
  EXPECT_LT(bumpiness(smooth, 0.05), 0.002);
  EXPECT_GT(bumpiness(body_from(real_keys("", "", "")).ground, 0.05), 0.02);
  for (const char* after :
       {"{ kind = 'erosion', wavelength = 200, amplitude = 8 }", "{ kind = 'craters', wavelength = 200 }"})
    EXPECT_GT(bumpiness(body_from(real_keys("", ", detail = 0", after)).ground, 3), 2 * bumpiness(smooth, 3)) << after;

  // A layer whose output is the smooth step of the slope that it sees.
  const std::string meter = "{ wavelength = 100, amplitude = 0, offset = 1, mask = { of = 'slope', to = 2 } }";
  const Ground metered = body_from(real_keys("", ", detail = 0", meter)).ground;
  double error = 0;
  double total = 0;
  for (const Site& site : sites) {
    const double cos = glm::dot(smooth.normal(site, 320), smooth.shape().up(site));
    const double expected = glm::smoothstep(0.0, 2.0, std::sqrt(1 - cos * cos) / cos);
    error += std::abs(metered.height(site) - smooth.height(site) - expected);
    total += expected;
  }
  EXPECT_LT(error, 0.3 * total);
}

TEST(Elevation, TheSeaFollowsTheGeoid) {
  const Body body = body_from(real_keys("{ amplitude = 0, offset = -500 },", "", ""));
  const Shape& shape = body.ground.shape();
  for (const auto& [lat, geoid] : {std::pair(-90.0, -30.0), {0.0, 0.0}, {30.0, 15.0}}) {
    for (const Above above : {Above::sea, Above::surface})
      EXPECT_NEAR(shape.locate(body.place({lat, -100}, 2, above).position).height, geoid + 2, 0.01);
    const glm::dvec3 target = shape.point({shape.site({lat, -100}), geoid});
    const glm::dvec3 eye = shape.point({shape.site({lat + 3, -100}), 5000});
    EXPECT_NEAR(sea_distance(body.ground, {eye, glm::normalize(target - eye)}, 0).value_or(0),
                glm::distance(eye, target), 0.05);
  }
}

TEST(Elevation, MistakesInItsKeysAreReported) {
  const auto error_for = [](const std::string& keys) { return error_of([&] { body_from(keys); }); };
  EXPECT_THAT(error_for("radius = 1e6\nlayer = [{ kind = 'elevation' }]"), HasSubstr("'file'"));
  EXPECT_THAT(error_for("radius = 1e6\nlayer = [{ kind = 'elevation', file = 'x.elev' }]"),
              AllOf(HasSubstr("line 4"), HasSubstr("no such file")));
  EXPECT_THAT(error_for("size = 1e6\nlayer = [{ kind = 'elevation', file = '" + sample_pyramid() + "' }]"),
              HasSubstr("again with --plane"));
  EXPECT_THAT(error_for("radius = 1e6\nlayer = [{ kind = 'elevation', file = '" +
                        sample_pyramid(SamplePyramid::Kind::plane) + "' }]"),
              HasSubstr("again without --plane"));
  EXPECT_THAT(error_for(real_keys("", ", details = 1", "")), HasSubstr("'detail'"));
  EXPECT_NE(body_from(real_keys("", ", scale = 2", "")).ground.hash(), body_from(real_keys("", "", "")).ground.hash());
}

}  // namespace
}  // namespace stillpoint::engine::test
