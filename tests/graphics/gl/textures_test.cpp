// The textures of a world's own materials.

#include "graphics/gl/scenes.h"
#include "support/folder.h"
#include "support/pictures.h"
#include "support/ray_caster.h"

namespace stillpoint::engine::test {
namespace {

struct Textures : RenderTest {
  Textures() {
    Random random(1);
    std::array<int, 64> levels{};
    for (int& level : levels) level = 40 + static_cast<int>(random.bits() % 180);
    folder.write("a.png", color_png(64, 64, [&](int column, int row) {
                   return Texel(glm::ivec3(levels.at(row / 8 * 8 + column / 8)), 255);
                 }));
  }

  [[nodiscard]] World textured(const std::string& keys = "") const {
    return world_from("format = 1\nmaterial = [{ name = 'tiles', color = '#808080', texture_size = 4, texture = '" +
                      (folder / "a.png").string() + "'" + keys +
                      " }]\n[[body]]\nradius = 6371000\nsurface = [{ type = 'tiles' }]");
  }

  /// Looks down on 16 m of ground at 8 pixels a meter, from some meters east of a place, with the sun overhead.
  DrawList from_above(const World& world, const Coordinates& where, double east) {
    const Body& body = world.bodies[0];
    Eye eye = eye_at(body, where, 80, {0, -90, 0}, {2 * atan2_degrees(8, 80), 128, 128});
    eye.position = eye.position + eye.body_from_eye[0] * east;
    DrawList list = still(body, eye);
    list.sun = eye.body_from_eye[2];
    list.ground = body.ground;
    return list;
  }

  /// Returns the correlation of two pictures, where the second is of ground that is `shift` pixels farther right.
  static double correlation(const Picture& a, const Picture& b, int shift) {
    glm::dvec2 sum(0);
    glm::dvec3 products(0);
    for (int y = 0; y < 128; ++y) {
      for (int x = 0; x + shift < 128; ++x) {
        const glm::dvec2 pair(color_at(a, x + shift, y).g, color_at(b, x, y).g);
        sum += pair;
        products += glm::dvec3(pair * pair, pair.x * pair.y);
      }
    }
    products -= glm::dvec3(sum * sum, sum.x * sum.y) / (128.0 * (128 - shift));
    return products.z / std::sqrt(products.x * products.y);
  }

  Folder folder;
};

TEST_F(Textures, StayOnTheGroundDoNotRepeatAndAreTheSameInBothRenderers) {
  const World world = textured();
  for (const Coordinates& where : {Coordinates{0, 0}, {35, 137}, {-89.99, 10}}) {
    const Picture first = renderer.picture(from_above(world, where, 0), {});
    EXPECT_GT(correlation(first, renderer.picture(from_above(world, where, 5), {}), 40), 0.98) << where.lat;
    EXPECT_LT(std::abs(correlation(first, first, 32)), 0.4) << where.lat;
    EXPECT_GT(correlation(first, cast_picture(pool, from_above(world, where, 0), {}), 0), 0.93) << where.lat;
  }
}

TEST_F(Textures, RepeatExactlyWithoutShuffling) {
  const World world = textured(", shuffle = false");
  // The texture's top is due north at these places, and the second is as far as can be from all of the body's axes.
  for (const Coordinates& where : {Coordinates{0, 0}, {35.26, 45}}) {
    const Picture picture = renderer.picture(from_above(world, where, 0), {});
    EXPECT_GT(correlation(picture, picture, 32), 0.95) << where.lat;
    EXPECT_GT(correlation(picture, renderer.picture(from_above(world, where, 5), {}), 40), 0.98) << where.lat;
    EXPECT_GT(correlation(picture, cast_picture(pool, from_above(world, where, 0), {}), 0), 0.93) << where.lat;
  }
}

}  // namespace
}  // namespace stillpoint::engine::test
