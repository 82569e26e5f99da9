// The C API of stillpoint_scenery.h gives what the C++ API does.

#include <cstring>

#include <gmock/gmock.h>
#include <stillpoint/colliders.h>
#include <stillpoint/scenery.h>
#include <stillpoint/stillpoint_scenery.h>

namespace stillpoint {
namespace {

struct CScenery : testing::Test {
  static void succeeds(stillpoint_status status) { ASSERT_EQ(status, STILLPOINT_OK) << stillpoint_last_error(); }

  CScenery() {
    succeeds(stillpoint_world_open("earthlike", nullptr, &world));
    stillpoint_motion eye;
    succeeds(stillpoint_viewpoint(world, "valley", &eye));
    c_camera = {
        .size = sizeof c_camera, .position = eye.position, .rotation = eye.rotation, .width = 160, .height = 90};
  }
  ~CScenery() override { stillpoint_world_close(world); }

  stillpoint_world* world = nullptr;
  stillpoint_camera c_camera{};
  World twin = World::open("earthlike");
  Camera camera{twin.viewpoint("valley").position, twin.viewpoint("valley").rotation, 60, 160, 90};
};

TEST_F(CScenery, DescribesTheBody) {
  stillpoint_appearance appearance{.size = sizeof appearance};
  succeeds(stillpoint_get_appearance(world, 0, &appearance));
  const Appearance expected = twin.ground().appearance();
  EXPECT_TRUE(appearance.has_air && appearance.has_clouds);
  EXPECT_EQ(appearance.scale_height, expected.air.value().scale_height);
  EXPECT_EQ(appearance.cloud_depth, expected.clouds.value().depth);
  EXPECT_THAT(appearance.fresh_extinction, testing::ElementsAreArray(expected.fresh_water.extinction));
  stillpoint_body_info body{.size = sizeof body};
  succeeds(stillpoint_get_body(world, 0, &body));
  EXPECT_NEAR(body.day, 86400, 300);

  std::vector<std::uint8_t> texels(std::size_t{4} * STILLPOINT_DETAIL_TEXELS * STILLPOINT_DETAIL_TEXELS);
  succeeds(stillpoint_detail_texture(STILLPOINT_DETAIL_CRACKS, texels.data()));
  EXPECT_TRUE(texels == detail_texture(DetailTexture::cracks));
  EXPECT_EQ(stillpoint_detail_texture(7, texels.data()), STILLPOINT_BAD_INPUT);
  const char* source = nullptr;
  succeeds(stillpoint_reference_shader(STILLPOINT_PROGRAM_SCATTER, STILLPOINT_STAGE_FRAGMENT, &source));
  EXPECT_EQ(source, reference_shader(ShaderProgram::scatter, ShaderStage::fragment));
  std::size_t count = 0;
  succeeds(stillpoint_scatter_by_size(world, 0, {42.566, -60.49}, 300, 15, nullptr, 0, &count));
  EXPECT_EQ(count, twin.ground().scatter({42.566, -60.49}, 300, 15).size());
}

TEST_F(CScenery, ListsAViewsScatter) {
  const stillpoint_view_options options{.size = sizeof options, .scatter_range = 4};
  stillpoint_view* view = nullptr;
  succeeds(stillpoint_view_create(world, &options, &view));
  stillpoint_view_frame frame{.size = sizeof frame};
  succeeds(stillpoint_view_settle(view, &c_camera, &frame));
  View other(twin, {.scatter_range = 4});
  const std::vector<ScatterDraw>& expected = other.settle(camera).scatter;
  ASSERT_EQ(frame.scatter_count, expected.size());
  stillpoint_scatter_draw draw{.size = sizeof draw};
  succeeds(stillpoint_view_scatter(view, 0, &draw));
  ASSERT_EQ(draw.count, expected[0].instances.size());
  EXPECT_THAT(draw.instances[draw.count - 1].color, testing::ElementsAreArray(expected[0].instances.back().color));
  EXPECT_EQ(stillpoint_view_scatter(view, frame.scatter_count, &draw), STILLPOINT_BAD_INPUT);
  stillpoint_model_part part{.size = sizeof part};
  std::size_t parts = 0;
  succeeds(stillpoint_view_scatter_mesh(view, STILLPOINT_CONIFER, 1, 2, &part, 1, &parts));
  EXPECT_THAT(std::vector(part.indices, part.indices + part.index_count),
              other.scatter_mesh(ScatterKind::conifer, 1, 2)[0].indices);
  stillpoint_view_destroy(view);
}

TEST_F(CScenery, GivesASceneryFrame) {
  stillpoint_scenery* scenery = nullptr;
  succeeds(stillpoint_scenery_create(world, nullptr, &scenery));
  stillpoint_scenery_frame frame{.size = sizeof frame};
  succeeds(stillpoint_scenery_settle(scenery, &c_camera, {{1, 0, 1}, 5}, &frame));
  Scenery other(twin);
  const SceneryFrame& expected = other.settle(camera, {{1, 0, 1}, 5});
  ASSERT_EQ(frame.uniform_count, expected.uniforms.size());
  for (std::size_t k = 0; k < frame.uniform_count; ++k) {
    const stillpoint_uniform& uniform = frame.uniforms[k];
    EXPECT_EQ(std::vector(uniform.values, uniform.values + uniform.components * uniform.count),
              expected.uniforms[k].values);
  }
  ASSERT_EQ(frame.draw_count, expected.draws.size());
  EXPECT_EQ(4U * frame.draws[0].attributes * frame.draws[0].count, expected.draws[0].instances.size());
  ASSERT_EQ(frame.upload_count, expected.uploads.size());
  EXPECT_EQ(std::memcmp(frame.uploads[0].texels, expected.uploads[0].texels.data(), frame.uploads[0].bytes), 0);
  EXPECT_TRUE(frame.textures[0].mipmaps && frame.textures[0].shape == STILLPOINT_TEXTURE_ARRAY);
  stillpoint_scenery_mesh mesh{.size = sizeof mesh};
  succeeds(stillpoint_get_scenery_mesh(frame.draws[0].mesh, &mesh));
  EXPECT_EQ(4U * mesh.attributes * mesh.vertex_count, scenery_mesh(frame.draws[0].mesh).vertices.size());
  succeeds(stillpoint_scenery_reset_textures(scenery));
  succeeds(stillpoint_scenery_update(scenery, &c_camera, {{1, 0, 1}, 5}, 0.01, &frame));
  EXPECT_EQ(frame.texture_count, expected.textures.size());
  stillpoint_scenery_destroy(scenery);
}

TEST_F(CScenery, PagesCollidersThatFollowTheWorldsEdits) {
  stillpoint_collider_pager* pager = nullptr;
  succeeds(stillpoint_collider_pager_create(world, nullptr, &pager));
  const stillpoint_collider_range range{c_camera.position, 30};
  stillpoint_collider_changes changes{.size = sizeof changes};
  succeeds(stillpoint_collider_pager_update(pager, &range, 1, &changes));
  ColliderPager other(twin);
  ASSERT_EQ(changes.added.count, other.update(std::array{ColliderRange{camera.position, 30}}).added.size());
  for (const std::uint64_t id : std::span(changes.added.ids, changes.added.count)) {
    stillpoint_collision_mesh mesh{.size = sizeof mesh};
    succeeds(stillpoint_collider_mesh(pager, id, &mesh));
    EXPECT_EQ(mesh.vertices[100], other.collider(id).mesh.vertices[100]);
    std::size_t solids = 0;
    succeeds(stillpoint_collider_solids(pager, id, nullptr, 0, &solids));
    EXPECT_EQ(solids, other.collider(id).solids.size());
  }
  twin.flatten({.path = {{twin.ground().locate(camera.position).where}}, .radius = 2});
  EXPECT_FALSE(other.update(std::array{ColliderRange{camera.position, 30}}).dropped.empty());
  stillpoint_collider_pager_destroy(pager);
}

TEST_F(CScenery, FeedsChangedObjects) {
  stillpoint_object_feed* feed = nullptr;
  succeeds(stillpoint_object_feed_create(world, &feed));
  const stillpoint_object object{.size = sizeof object, .motion = {.position = c_camera.position}};
  stillpoint_id id;
  succeeds(stillpoint_add_object(world, &object, &id));
  stillpoint_object_changes changes{.size = sizeof changes};
  succeeds(stillpoint_object_feed_poll(feed, &changes));
  EXPECT_TRUE(changes.added_count == 1 && changes.added[0].serial == id.serial);
  succeeds(stillpoint_remove_object(world, id));
  succeeds(stillpoint_object_feed_poll(feed, &changes));
  EXPECT_TRUE(changes.added_count == 0 && changes.removed_count == 1 && changes.removed[0].issuer == id.issuer);
  stillpoint_object_feed_destroy(feed);
}

}  // namespace
}  // namespace stillpoint
