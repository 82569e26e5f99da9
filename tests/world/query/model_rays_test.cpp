#include <gtest/gtest.h>

#include "support/models.h"
#include "support/worlds.h"
#include "world/query/casts.h"

namespace stillpoint::engine::test {
namespace {

TEST(ModelRays, ARayMeetsTheTrianglesAndTheirHolesWhileASweepMeetsTheShape) {
  // The sign's left half, as seen from the front, is cut out. Its shape is a ball around it.
  Sign sign;
  sign.material()["alphaMode"] = "MASK";
  sign.material()["pbrMetallicRoughness"]["baseColorTexture"]["index"] =
      sign.add_texture({2, 1, {Texel(255, 255, 255, 0), Texel(255)}});
  const Folder folder;
  sign.save(folder);
  folder.write("world.toml",
               "format = 1\n[[body]]\nsize = 1000\n"
               "[[object]]\nmodel = 'sign.gltf'\nscale = 2\nradius = 6\nat = [0, 0, 10]\nheading = 180\n");
  const World world = open_world((folder / "world.toml").string());
  const auto north_from = [&](const glm::dvec3& origin, double radius = 0) {
    const Cast cast{.origin = Position{} + origin, .direction = {0, 1, 0}, .radius = radius};
    CastHit hit;
    cast_at_objects(world.ephemeris(), world.objects, {&cast, 1}, {&hit, 1});
    return hit;
  };
  EXPECT_NEAR(north_from({1, -20, 12}).distance, 20, 1e-5);
  EXPECT_LT(glm::distance(north_from({1, -20, 12}).normal, {0, -1, 0}), 1e-6);
  EXPECT_EQ(north_from({1, -20, 12}).id, 1U);
  EXPECT_EQ(north_from({-1, -20, 12}).distance, HUGE_VAL);
  EXPECT_EQ(north_from({3, -20, 12}).distance, HUGE_VAL);
  EXPECT_NEAR(north_from({1, -3, 12}).distance, 3, 1e-5) << "from inside the shape";
  EXPECT_NEAR(north_from({0, -20, 10}, 0.5).distance, 13.5, 1e-4);
}

}  // namespace
}  // namespace stillpoint::engine::test
