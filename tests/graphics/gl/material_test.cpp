// How both renderers draw a model's materials.

#include "graphics/gl/scenes.h"
#include "support/models.h"
#include "support/ray_caster.h"

namespace stillpoint::engine::test {
namespace {

/// The parameter is true for the ray caster, and false for OpenGL.
struct Materials : RenderTest, testing::WithParamInterface<bool> {
  static constexpr int side = 48;

  /// Looks at the sign from 4 m, with an opaque blue wall behind it. The sign just fills the picture.
  void shoot(const glm::dvec3& sun = {0, -1, 1}) {
    sign.save(folder);
    folder.write("world.toml",
                 "format = 1\n[[body]]\nsize = 1000\n[[object]]\nmodel = 'sign.gltf'\nat = [0, 0, 10]\nheading = 180\n"
                 "[[object]]\nat = [0, 4.5, 11]\nsize = [9, 1, 9]\ncolor = '#0000ff'\n");
    const World world = open_world((folder / "world.toml").string());
    const Body& body = world.bodies.front();
    Display display(world, pool, GetParam() ? LodOptions{.rule = LodOptions::Rule::implicit} : LodOptions{});
    display.transform().center_on(body.ground.shape(), {.place = body.place({0, -4}, 11)});
    display.set_sun(world.ephemeris().stars_from({}) * glm::normalize(sun));
    const DrawList list = display.still({28, side, side});
    if (GetParam()) {
      picture = cast_picture(pool, list, {.samples = 1, .shadows = false}, &depth);
    } else {
      picture = renderer.picture(list, {.shadows = false});
      depth = renderer.depth(list);
    }
  }

  /// Makes the sign red, with upright bars that have `solid` texels of every 8.
  void make_fence(int texels, int solid) {
    Image image{texels, texels};
    for (int k = 0; k < texels * texels; ++k)
      image.texels.emplace_back(k % 8 < solid ? Texel(255, 0, 0, 255) : Texel(0));
    sign.material()["pbrMetallicRoughness"]["baseColorTexture"]["index"] = sign.add_texture(image);
    sign.material()["alphaMode"] = "MASK";
  }

  [[nodiscard]] double red_fraction() const {
    double sum = 0.0;
    for (int k = 0; k < side * side; ++k) {
      const glm::dvec3 color = color_at(picture, k % side, k / side);
      sum += std::clamp(0.5 + (color.r - color.b) / (color.r + color.b), 0.0, 1.0);
    }
    return sum / (side * side);
  }

  [[nodiscard]] double sign_depth_fraction() const {
    return static_cast<double>(std::ranges::count_if(depth.meters, [](float meters) { return meters < 6; })) /
           (side * side);
  }

  /// The channel that is strongest in a quarter of the picture.
  [[nodiscard]] int hue_of_quarter(int column, int row) const {
    const glm::ivec3 color = color_at(picture, side / 4 + column * side / 2, side / 4 + row * side / 2);
    return color.r > std::max(color.g, color.b) ? 0 : color.g > color.b ? 1 : 2;
  }

  Folder folder;
  Sign sign;
  Picture picture{1, 1};
  DepthPicture depth;
};

TEST_P(Materials, ACutOutKeepsItsCoverageAtEveryDistance) {
  // A larger texture selects the same mipmaps as a greater distance would.
  for (const int texels : {16, 128, 1024}) {
    for (const int solid : {1, 3, 6}) {
      make_fence(texels, solid);
      shoot();
      EXPECT_NEAR(red_fraction(), solid / 8.0, 0.06) << texels << " " << solid;
    }
  }
}

TEST_P(Materials, DistantCutOutsBehindOneAnotherAddUp) {
  make_fence(1024, 3);
  for (int layer = 1; layer < 6; ++layer) {
    sign.document["nodes"][0]["children"].push_back(sign.document["nodes"].size());
    sign.document["nodes"].push_back({{"mesh", 0}, {"translation", {0, 0, 0.01 * layer}}});
  }
  shoot();
  EXPECT_GT(red_fraction(), 0.8);
}

TEST_P(Materials, ACutOutsDepthHasWholeBars) {
  make_fence(1000, 3);
  shoot();
  EXPECT_NEAR(sign_depth_fraction(), 0.375, 0.1);
  int speckles = 0;
  for (int k = side; k < side * side; ++k) speckles += (depth.meters[k] < 6) != (depth.meters[k - side] < 6) ? 1 : 0;
  EXPECT_LT(speckles, side);
}

TEST_P(Materials, ABlendedSurfaceIsWhollyInTheDepthOrWhollyOut) {
  for (const double alpha : {0.3, 0.5, 0.8}) {
    sign.material() = {{"alphaMode", "BLEND"},
                       {"pbrMetallicRoughness", {{"baseColorFactor", {1, 0, 0, alpha}}, {"metallicFactor", 0}}}};
    shoot();
    EXPECT_EQ(sign_depth_fraction(), alpha < 0.5 ? 0 : 1) << alpha;
    EXPECT_NEAR(red_fraction(), alpha, 0.2) << alpha;
  }
}

TEST_P(Materials, EachMapHasItsOwnTransformAndCoordinates) {
  sign.material()["pbrMetallicRoughness"]["baseColorTexture"]["extensions"]["KHR_texture_transform"]["offset"] = {0.5,
                                                                                                                  0};
  shoot();
  EXPECT_EQ(hue_of_quarter(0, 0), 1);
  EXPECT_EQ(hue_of_quarter(1, 0), 0);

  // The second coordinates are the first ones upside down.
  sign.primitive()["attributes"]["TEXCOORD_1"] = sign.add_floats(2, {0, 0, 1, 0, 1, 1, 0, 1});
  sign.material()["pbrMetallicRoughness"]["baseColorFactor"] = {0, 0, 0, 1};
  sign.material()["emissiveFactor"] = {1, 1, 1};
  sign.material()["emissiveTexture"] = {{"index", 0}, {"texCoord", 1}};
  shoot();
  EXPECT_EQ(hue_of_quarter(0, 0), 2);
  EXPECT_EQ(hue_of_quarter(0, 1), 0);
  EXPECT_EQ(hue_of_quarter(1, 1), 1);
}

TEST_P(Materials, AnUnlitMaterialShowsItsVertexColorsInAnyLight) {
  sign.material() = {{"extensions", {{"KHR_materials_unlit", nlohmann::json::object()}}}};
  sign.primitive()["attributes"]["COLOR_0"] = sign.add_floats(3, {0, 0.3F, 0, 0, 0.3F, 0, 0, 0.3F, 0, 0, 0.3F, 0});
  shoot({0, -1, 1});
  const glm::ivec3 sunlit = color_at(picture, side / 2, side / 2);
  shoot({0, 1, 1});
  const glm::ivec3 lit = color_at(picture, side / 2, side / 2);
  EXPECT_NEAR(lit.g, sunlit.g, 2);
  EXPECT_GT(sunlit.g, 3 * sunlit.r);
}

TEST_P(Materials, EmissiveStrengthBrightensAndKeepsTheHue) {
  sign.material() = {{"pbrMetallicRoughness", {{"baseColorFactor", {0, 0, 0, 1}}}}, {"emissiveFactor", {0.1, 0.02, 0}}};
  shoot();
  const glm::ivec3 dim = color_at(picture, side / 2, side / 2);
  sign.material()["extensions"]["KHR_materials_emissive_strength"]["emissiveStrength"] = 100;
  shoot();
  const glm::ivec3 bright = color_at(picture, side / 2, side / 2);
  EXPECT_GT(bright.r, dim.r + 50);
  EXPECT_GT(bright.r, bright.g + 30);
}

INSTANTIATE_TEST_SUITE_P(Renderers, Materials, testing::Bool(),
                         [](const auto& test) { return test.param ? "RayCaster" : "OpenGL"; });

}  // namespace
}  // namespace stillpoint::engine::test
