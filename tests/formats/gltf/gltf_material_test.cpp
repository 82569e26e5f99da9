#include "formats/gltf/sign_test.h"
#include "formats/models/mipmaps.h"

namespace stillpoint::engine::test {
namespace {

struct GltfMaterial : SignTest {
  Material with_gloss(const nlohmann::json& extension) {
    sign.material() = {{"extensions", {{"KHR_materials_pbrSpecularGlossiness", extension}}}};
    return load().parts[0].material;
  }
};

TEST_F(GltfMaterial, SpecularGlossinessFactorsGivePaintOrMetal) {
  const Material paint = with_gloss({{"diffuseFactor", {0.5, 0, 0, 1}}, {"glossinessFactor", 0.25}});
  EXPECT_EQ(paint.color, glm::vec4(0.5, 0, 0, 1));
  EXPECT_EQ(paint.metallic, 0);
  EXPECT_EQ(paint.roughness, 0.75);
  const Material gold = with_gloss({{"diffuseFactor", {0, 0, 0, 1}}, {"specularFactor", {1, 0.76, 0.28}}});
  EXPECT_LT(glm::distance(gold.color, {1, 0.76, 0.28, 1}), 0.04);
  EXPECT_EQ(gold.metallic, 1);
}

TEST_F(GltfMaterial, SpecularGlossinessMapsAreConvertedTexelByTexel) {
  const Material material = with_gloss(
      {{"diffuseTexture", {{"index", sign.add_texture({2, 1, {{200, 30, 10, 128}, {0, 0, 0, 255}}})}}},
       {"specularGlossinessTexture", {{"index", sign.add_texture({2, 1, {{56, 56, 56, 55}, {255, 255, 0, 255}}})}}}});
  ASSERT_TRUE(material.textures[Material::color_map].image && material.textures[Material::metal_rough_map].image);
  EXPECT_THAT(material.textures[Material::color_map].image->texels,
              testing::ElementsAre(Texel(200, 30, 10, 128), Texel(255, 255, 0, 255)));
  EXPECT_THAT(material.textures[Material::metal_rough_map].image->texels,
              testing::ElementsAre(Texel(255, 200, 0, 255), Texel(255, 0, 255, 255)));
  EXPECT_EQ(material.metallic * material.roughness, 1);
}

TEST_F(GltfMaterial, AThirdSetOfCoordinatesIsNamedAsIgnored) {
  sign.material()["normalTexture"] = {{"index", 0}, {"texCoord", 1}};
  sign.material()["occlusionTexture"] = {{"index", 0}, {"texCoord", 2}};
  const Model model = load();
  EXPECT_TRUE(model.parts[0].material.textures[Material::normal_map].second_uv);
  EXPECT_FALSE(model.parts[0].material.textures[Material::occlusion_map].image);
  EXPECT_THAT(model.ignored, testing::ElementsAre(HasSubstr("third set")));
}

TEST(Mipmaps, ACutOutKeepsItsCoverageAndItsColor) {
  // One texel in four is solid at the cutoff, though the mean alpha is over it.
  const Image image{4, 1, {{255, 0, 0, 255}, {0, 0, 0, 120}, {0, 0, 0, 120}, {0, 0, 0, 120}}};
  const Material material{.textures = {Texture{std::make_shared<Image>(image)}}, .alpha = Material::Alpha::mask};
  const std::vector<Image> mipmaps = build_mipmaps(image, mipmap_rule(material, Material::color_map));
  ASSERT_EQ(mipmaps.size(), 2);
  EXPECT_EQ(mipmaps.back().texels[0], Texel(255, 0, 0, 64));
}

}  // namespace
}  // namespace stillpoint::engine::test
