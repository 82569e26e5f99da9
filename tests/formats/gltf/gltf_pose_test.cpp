// Tests skins, morph targets and instances. A model's (x, y, z) is glTF's (-x, z, y).

#include "formats/gltf/sign_test.h"

namespace stillpoint::engine::test {
namespace {

struct GltfPose : SignTest {
  /// Binds the sign's two lower corners to node 2, and its two upper ones to node 3.
  void add_skin() {
    sign.document["nodes"] =
        nlohmann::json::parse(R"([{"children": [1, 2]}, {"mesh": 0, "skin": 0}, {"children": [3]}, {}])");
    sign.document["skins"][0]["joints"] = {2, 3};
    sign.primitive()["attributes"]["JOINTS_0"] = sign.add_floats(4, {0, 9, 9, 9, 0, 9, 9, 9, 1, 9, 9, 9, 1, 9, 9, 9});
    sign.primitive()["attributes"]["WEIGHTS_0"] = sign.add_floats(4, {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0});
  }
};

TEST_F(GltfPose, ASkinTakesItsJointsRestPoseAndNotItsOwnNodes) {
  add_skin();
  sign.primitive()["attributes"]["NORMAL"] = sign.add_floats(3, {0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1});
  sign.document["nodes"][0]["rotation"] = {-std::sqrt(0.5), 0, 0, std::sqrt(0.5)};
  sign.document["nodes"][1]["translation"] = {50, 0, 0};
  sign.document["nodes"][3]["translation"] = {0, 1, 0};
  const Model model = load();
  expect_bounds(model, {-1, -3, 0}, {1, 0, 0});
  EXPECT_LT(glm::distance(model.parts[0].vertices[0].normal, {0, 0, 1}), 1e-6);
}

TEST_F(GltfPose, InverseBindMatricesAndEverySetOfWeightsCount) {
  add_skin();
  sign.document["nodes"][3]["translation"] = {0, 6, 0};
  sign.document["skins"][0]["inverseBindMatrices"] = sign.add_floats(
      16, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -2, 0, 1});
  expect_bounds(load(), {-1, 0, 0}, {1, 0, 6});
  // The joint that stays still gets three times the weight of the one that rises by 4 m.
  sign.primitive()["attributes"]["JOINTS_1"] = sign.add_floats(4, std::vector<float>(16, 0));
  sign.primitive()["attributes"]["WEIGHTS_1"] = sign.add_floats(4, std::vector<float>(16, 0.75F));
  expect_bounds(load(), {-1, 0, 0}, {1, 0, 3});
}

TEST_F(GltfPose, ASkeletonMayBeMirroredOrOutsideTheScene) {
  add_skin();
  sign.document["nodes"][0]["children"] = {1};
  sign.document["nodes"][2]["scale"] = {-2, 1, 1};
  const Model model = load();
  expect_bounds(model, {-2, 0, 0}, {2, 0, 2});
  EXPECT_EQ(model.parts[0].vertices[0].normal, glm::vec3(0, 1, 0));
}

TEST_F(GltfPose, AJointThatTheSkinLacksIsAnError) {
  add_skin();
  sign.document["skins"][0]["joints"] = {2};
  EXPECT_THAT(load_error(), HasSubstr("names joint 1, and its skin has 1"));
}

TEST_F(GltfPose, MorphTargetsTakeTheNodesWeightsOrElseTheMeshs) {
  sign.primitive()["targets"][0]["POSITION"] = sign.add_floats(3, {0, 0, 0, 0, 0, 0, 0, 2, 0, 0, 2, 0});
  sign.primitive()["targets"][1]["POSITION"] = sign.add_floats(3, {0, 0, 4, 0, 0, 4, 0, 0, 4, 0, 0, 4});
  expect_bounds(load(), {-1, 0, 0}, {1, 0, 2});
  sign.document["meshes"][0]["weights"] = {0.5, 0.25};
  expect_bounds(load(), {-1, 1, 0}, {1, 1, 3});
  sign.document["nodes"][1]["weights"] = {1, 0};
  expect_bounds(load(), {-1, 0, 0}, {1, 0, 4});
}

TEST_F(GltfPose, EachInstanceIsPlacedInItsNodesSpace) {
  const float half = std::sqrt(0.5F);
  sign.document["nodes"][1]["scale"] = {2, 2, 2};
  sign.document["nodes"][1]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"] = {
      {"TRANSLATION", sign.add_floats(3, {0, 0, 0, 5, 0, 0})},
      {"ROTATION", sign.add_floats(4, {0, 0, 0, 1, 0, half, 0, half})},
      {"SCALE", sign.add_floats(3, {1, 1, 1, 1, 3, 1})}};
  const Model model = load();
  EXPECT_EQ(model.triangles(0), 4);
  expect_bounds(model, {-10, -2, 0}, {2, 2, 12});
}

TEST_F(GltfPose, TooManyInstancesAreRejectedBeforeAnyIsMade) {
  sign.document["accessors"].push_back({{"componentType", 5126}, {"count", 1 << 23}, {"type", "VEC3"}});
  sign.document["nodes"][1]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"] = 3;
  EXPECT_THAT(load_error(), HasSubstr("limit of 16,777,216 vertices"));
}

TEST_F(GltfPose, AnInvisibleNodeHidesItsChildren) {
  sign.document["nodes"].push_back({{"mesh", 0}, {"translation", {0, 5, 0}}});
  sign.document["scenes"][0]["nodes"] = {0, 2};
  sign.document["nodes"][0]["extensions"]["KHR_node_visibility"]["visible"] = false;
  expect_bounds(load(), {-1, 0, 5}, {1, 0, 7});
}

}  // namespace
}  // namespace stillpoint::engine::test
