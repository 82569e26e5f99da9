#include "formats/gltf/gltf.h"

#include <gtest/gtest.h>

#include "base/random.h"
#include "formats/models/simplify.h"
#include "formats/models/solid_models.h"
#include "support/encodings.h"
#include "support/errors.h"
#include "support/models.h"

namespace stillpoint::engine::test {
namespace {

using Json = nlohmann::json;

struct Gltf : testing::Test {
  Gltf() { sign.save(folder); }

  /// Reads a model from these bytes. Only the files that it refers to come from the disk.
  [[nodiscard]] Model read(const std::string& bytes) const {
    return read_gltf(folder / "sign.gltf", [&](const std::filesystem::path& path) {
      return path.extension() == ".gltf" ? bytes : read_model_file(path);
    });
  }

  [[nodiscard]] Model changed(const std::string& place, const Json& value) const {
    Json document = sign.document;
    document[Json::json_pointer(place)] = value;
    return read(document.dump());
  }

  /// Returns the sign as a .glb file that embeds its buffer and its image.
  [[nodiscard]] std::string binary() const {
    Json document = sign.document;
    std::string data = sign.buffer + folder.read("my face.png");
    document["bufferViews"].push_back({{"buffer", 0}, {"byteOffset", 92}, {"byteLength", data.size() - 92}});
    document["images"][0] = {{"bufferView", 2}, {"mimeType", "image/png"}};
    document["buffers"][0] = {{"byteLength", data.size()}};
    std::string text = document.dump();
    text.resize((text.size() + 3) / 4 * 4, ' ');
    data.resize((data.size() + 3) / 4 * 4);
    const auto word = [](std::size_t value) { return bytes_of<std::uint32_t>({static_cast<std::uint32_t>(value)}); };
    return "glTF" + word(2) + word(28 + text.size() + data.size()) + word(text.size()) + "JSON" + text +
           word(data.size()) + std::string("BIN\0", 4) + data;
  }

  Folder folder;
  Sign sign;
};

glm::vec3 first_normal(const Model& model) {
  const ModelPart& part = model.parts.front();
  const auto corner = [&](int k) { return part.vertices[part.levels[0][k]].position; };
  return glm::normalize(glm::cross(corner(1) - corner(0), corner(2) - corner(0)));
}

/// Checks the invariants of a model that a renderer relies on.
void expect_sound(const Model& model) {
  for (const ModelPart& part : model.parts) {
    ASSERT_EQ(part.levels.size(), model.errors.size());
    for (const auto& level : part.levels) {
      for (const std::uint32_t index : level) ASSERT_LT(index, part.vertices.size());
    }
    for (const ModelVertex& vertex : part.vertices)
      ASSERT_TRUE(std::isfinite(glm::length(vertex.position) + glm::length(vertex.normal) + glm::length(vertex.uv)));
  }
}

TEST_F(Gltf, TextAndBinaryGiveOneModelThatStandsUprightAndFacesForward) {
  for (const Model& model : {read_gltf(folder / "sign.gltf"), read(binary())}) {
    EXPECT_EQ(model.triangles(0), 2);
    EXPECT_EQ(model.low, glm::vec3(-1, 0, 0));
    EXPECT_EQ(model.high, glm::vec3(1, 0, 2));
    EXPECT_EQ(first_normal(model), glm::vec3(0, 1, 0));
    EXPECT_EQ(model.parts[0].vertices[0].normal, glm::vec3(0, 1, 0));
    const Texture& texture = model.parts[0].material.textures[Material::color_map];
    ASSERT_TRUE(texture.image && texture.nearest);
    EXPECT_EQ(texture.image->texels[1], Texel(0, 255, 0, 255));
  }
}

TEST_F(Gltf, NodesNestAndAMirrorKeepsTheFrontInFront) {
  sign.document["nodes"][1]["translation"] = {0, 3, 0};
  const Model scaled = changed("/nodes/0/scale", {2, 2, 2});
  EXPECT_EQ(scaled.low, glm::vec3(-2, 0, 6));
  EXPECT_EQ(first_normal(changed("/nodes/0/scale", {-1, 1, 1})), glm::vec3(0, 1, 0));
  const Model by_rotation = changed("/nodes/0/rotation", {std::sqrt(0.5), 0, 0, std::sqrt(0.5)});
  const Model by_matrix = changed("/nodes/0/matrix", {1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1});
  for (const Model& model : {by_rotation, by_matrix}) EXPECT_LT(glm::distance(model.high, {1, 5, 0}), 1e-6);
}

TEST_F(Gltf, AFanOrAStripNeedsNoIndices) {
  sign.document["meshes"][0]["primitives"][0].erase("indices");
  EXPECT_EQ(changed("/meshes/0/primitives/0/mode", 4).triangles(0), 1);
  for (const int mode : {5, 6}) {
    const Model model = changed("/meshes/0/primitives/0/mode", mode);
    EXPECT_EQ(model.triangles(0), 2);
    EXPECT_EQ(first_normal(model), glm::vec3(0, 1, 0));
  }
}

TEST_F(Gltf, AFileFromAnyEditorGivesTheSameModel) {
  for (const std::string& bytes : saved_forms(sign.document.dump(1) + "\n"))
    EXPECT_EQ(read(bytes).high, glm::vec3(1, 0, 2));
}

TEST_F(Gltf, AnIntegerMayBeWrittenWithAPoint) {
  sign.document["meshes"][0]["primitives"][0].erase("indices");
  sign.document["meshes"][0]["primitives"][0]["mode"] = 6;
  const Json leaves = sign.document.flatten();
  for (const auto& leaf : leaves.items()) {
    if (leaf.value().is_number()) sign.document[Json::json_pointer(leaf.key())] = leaf.value().get<double>();
  }
  for (const Model& model : {read(sign.document.dump()), read(binary())}) {
    EXPECT_EQ(model.triangles(0), 2);
    EXPECT_EQ(model.high, glm::vec3(1, 0, 2));
    EXPECT_TRUE(model.parts[0].material.textures[Material::color_map].nearest);
  }
  EXPECT_THAT(error_of([&] { return changed("/scene", 0.5); }), HasSubstr("scene is 0.5"));
}

TEST_F(Gltf, AMistakeNamesTheFileAndTheCause) {
  const std::vector<std::tuple<std::string, Json, std::string>> mistakes{
      {"/asset/version", "1.0", "not of glTF version 2"},
      {"/extensionsRequired", {"KHR_texture_basisu"}, "'KHR_texture_basisu'"},
      {"/scene", 1, "scene is 1, and it has 1 scenes"},
      {"/nodes/1/mesh", -2, "nodes/1/mesh is -2"},
      {"/nodes/1/children", {0}, "its own ancestor"},
      {"/nodes/0/scale", {1e30, 1, 1}, "1,000,000 km"},
      {"/nodes/0/scale", {1, nullptr, 1}, "nodes/0/scale/1 is a null"},
      {"/accessors/0/count", 5, "accessor 0 runs past the end"},
      {"/accessors/0/count", 1U << 27, "past the limit"},
      {"/accessors/0/byteOffset", UINT64_MAX, "no size within the limit"},
      {"/accessors/1/count", 3, "not as many of TEXCOORD_0"},
      {"/bufferViews/1/byteOffset", 0, "names vertex"},
      {"/accessors/2/type", "VEC3", "wrong type"},
      {"/bufferViews/1/byteLength", 13, "buffer view 1 runs past"},
      {"/buffers/0/uri", "gone.bin", "gone.bin"},
      {"/buffers/0/byteLength", 93, "size"},
      {"/images/0/uri", "gone.png", "gone.png"},
      {"/images/0/uri", "sign.bin", "no PNG or JPEG"},
      {"/meshes/0/primitives/0/mode", 1, "no triangles"}};
  for (const auto& mistake : mistakes) {
    EXPECT_THAT(error_of([&] { return changed(std::get<0>(mistake), std::get<1>(mistake)); }),
                AllOf(HasSubstr("sign.gltf"), HasSubstr(std::get<2>(mistake))));
  }
  EXPECT_THAT(error_of([&] { return read(std::string(99999, '[')); }), HasSubstr("nesting"));
  EXPECT_THAT(error_of([&] { return read_gltf(folder / "gone.glb"); }), HasSubstr("gone.glb"));
  EXPECT_THAT(error_of([&] { return read_gltf("/dev/zero"); }), HasSubstr("no ordinary file"));
}

TEST_F(Gltf, AFileIsFoundHoweverItsNameIsSpelled) {
  std::filesystem::create_directory(folder / "sub");
  for (const auto& [uri, name] : {std::pair("a+b.bin", "a+b.bin"),
                                  {"c%2B%2b.bin", "c++.bin"},
                                  {"100%.bin", "100%.bin"},
                                  {"50% off & more #1?.bin", "50% off & more #1?.bin"},
                                  {"kept%20literal.bin", "kept%20literal.bin"},
                                  {"gr%C3%BCn.bin", "grün.bin"},
                                  {"模型.bin", "模型.bin"},
                                  {"as+in+a+form.bin", "as in a form.bin"},
                                  {"sub\\windows.bin", "sub/windows.bin"}}) {
    folder.write(name, sign.buffer);
    EXPECT_EQ(error_of([&, uri = uri] { return changed("/buffers/0/uri", uri); }), "(no error)") << uri;
  }
  // Where both exist, a plus sign is a plus sign.
  folder.write("a b.bin", std::string(sign.buffer.size(), '\0'));
  EXPECT_EQ(changed("/buffers/0/uri", "a+b.bin").high, glm::vec3(1, 0, 2));
  EXPECT_THAT(error_of([&] { return changed("/buffers/0/uri", "no+such.bin"); }), HasSubstr("no+such.bin"));
}

TEST_F(Gltf, WhatIsIgnoredIsNamed) {
  sign.document["extensionsUsed"] = {"KHR_texture_transform", "KHR_materials_unlit"};
  sign.document["extras"] = {{"extensions", {{"ours", 1}}}};
  EXPECT_EQ(model_warning(read(sign.document.dump()), "sign"), std::nullopt);
  sign.document["extensionsUsed"].push_back("KHR_materials_sheen");
  sign.material()["extensions"]["ACME_undeclared"] = Json::object();
  sign.document["meshes"][0]["primitives"].push_back({{"attributes", {{"POSITION", 0}}}, {"mode", 1}});
  EXPECT_THAT(
      read(sign.document.dump()).ignored,
      testing::ElementsAre("the extension ACME_undeclared", "the extension KHR_materials_sheen", "points and lines"));
}

TEST_F(Gltf, EveryTruncationIsRejected) {
  for (const std::string& whole : {sign.document.dump(), binary()}) {
    for (std::size_t size = 0; size < whole.size(); ++size)
      ASSERT_THAT(error_of([&] { return read(whole.substr(0, size)); }), HasSubstr("sign.gltf")) << size;
  }
  folder.write("my face.png", folder.read("my face.png").substr(0, 60));
  EXPECT_THAT(error_of([&] { return read(sign.document.dump()); }), HasSubstr("face.png' is"));
}

TEST_F(Gltf, AnyDamageGivesASoundModelOrAnError) {
  int sound = 0;
  const auto attempt = [&](const auto& make) {
    sound += error_of([&] { expect_sound(make()); }) == "(no error)" ? 1 : 0;
  };
  const Json values = Json::parse(R"([-1, 0, 1, 2, 7, 5121, 4294967295, 1e300, 0.5, "", null, [], {}, true])");
  const Json leaves = sign.document.flatten();
  for (const auto& leaf : leaves.items()) {
    const std::string parent = Json::json_pointer(leaf.key()).parent_pointer().to_string();
    for (const Json& value : values) {
      attempt([&] { return changed(leaf.key(), value); });
      attempt([&] { return changed(parent, value); });
    }
  }
  const std::string whole = binary();
  Random random(1);
  for (int round = 0; round < 2000; ++round) {
    std::string bytes = whole;
    bytes[round % 2 == 0 ? random.bits() % bytes.size() : bytes.size() - 1 - random.bits() % 180] =
        static_cast<char>(random.bits());
    attempt([&] { return read(bytes); });
  }
  EXPECT_GT(sound, 300);
}

TEST(Model, EachLevelHasFewerTrianglesAndMoreError) {
  Model model = sphere_model();
  for (ModelPart& part : model.parts) part.levels.resize(1);
  model.errors.resize(1);
  generate_lods(model);
  expect_sound(model);
  ASSERT_GE(model.errors.size(), 3);
  for (std::size_t level = 1; level < model.errors.size(); ++level) {
    EXPECT_LT(model.triangles(level), model.triangles(level - 1));
    EXPECT_GT(model.errors[level], model.errors[level - 1]);
  }
}

TEST(Model, KhronosSamplesHaveTheirTriangles) {
  const char* const data = std::getenv("STILLPOINT_TEST_DATA");
  if (data == nullptr) GTEST_SKIP() << "STILLPOINT_TEST_DATA is not set";
  const auto read = [&](const char* name) { return read_gltf(std::filesystem::path(data) / "models" / name); };
  EXPECT_EQ(read("Box/Box.gltf").triangles(0), 12);
  EXPECT_EQ(read("Box With Spaces/Box With Spaces.gltf").triangles(0), 12);
  EXPECT_EQ(read("OrientationTest.glb").triangles(0), 524);
  EXPECT_EQ(read("TriangleWithoutIndices.gltf").triangles(0), 1);
  const Model sparse = read("SimpleSparseAccessor.gltf");
  EXPECT_EQ(sparse.triangles(0), 12);
  EXPECT_EQ(sparse.high - sparse.low, glm::vec3(6, 0, 4));
}

}  // namespace
}  // namespace stillpoint::engine::test
