#include <array>
#include <cmath>
#include <cstring>
#include <utility>

#include <gmock/gmock.h>

#include "stillpoint/stillpoint_physics.h"

namespace {

using testing::HasSubstr;

constexpr std::string_view text =
    "format = 1\n[[body]]\nname = 'yard'\nsize = 1000\nsea_level = -5\natmosphere = false\n[[viewpoint]]\nname = "
    "'gate'\nat = [1, 2, 3]";
constexpr stillpoint_quat no_rotation{0, 0, 0, 1};
constexpr stillpoint_position at(std::int64_t x, std::int64_t y, std::int64_t z) {
  return {x * 65536, y * 65536, z * 65536};
}

void ok(stillpoint_status status) { EXPECT_EQ(status, STILLPOINT_OK) << stillpoint_last_error(); }

struct CApi : testing::Test {
  CApi() {
    const auto read_file = [](void* /*user*/, const char* path, const void** bytes, size_t* length) {
      *bytes = text.data();
      *length = text.size();
      return std::strcmp(path, "yard.toml") == 0;
    };
    const stillpoint_world_options options{.size = sizeof options, .read_file = read_file};
    ok(stillpoint_world_open("yard.toml", &options, &world));
  }
  ~CApi() override { stillpoint_world_close(world); }

  stillpoint_id add(int mobility, const stillpoint_position& position) const {  // NOLINT(modernize-use-nodiscard)
    stillpoint_object object;
    ok(stillpoint_object_init(&object, sizeof object));
    object.motion.position = position;
    object.mobility = mobility;
    object.mass = mobility == STILLPOINT_DYNAMIC ? 2 : 0;
    object.name = "thing";
    object.tag = 77;
    stillpoint_id id{};
    ok(stillpoint_add_object(world, &object, &id));
    return id;
  }
  [[nodiscard]] stillpoint_object_state state_of(const stillpoint_id& id) const {
    stillpoint_object_state state{sizeof state};
    ok(stillpoint_get_state(world, id, &state));
    return state;
  }

  stillpoint_world* world = nullptr;
};

TEST(CWarnings, NameAModelsIgnoredExtension) {
  const auto read_file = [](void* /*user*/, const char* /*path*/, const void** bytes, size_t* length) {
    constexpr std::string_view model = R"({"asset": {"version": "2.0"}, "extensionsUsed": ["KHR_materials_sheen"],
      "nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
      "accessors": [{"componentType": 5126, "count": 3, "type": "VEC3"}]})";
    *bytes = model.data();
    *length = model.size();
    return true;
  };
  const stillpoint_world_options options{.size = sizeof options, .read_file = read_file};
  constexpr std::string_view file = "format = 1\n[[body]]\nsize = 1000\n[[object]]\nmodel = 'a.gltf'\nat = [0, 0, 0]";
  stillpoint_world* world = nullptr;
  ok(stillpoint_world_from_memory(file.data(), file.size(), nullptr, &options, &world));
  size_t length = 0;
  ok(stillpoint_world_warnings(world, nullptr, 0, &length));
  std::string lines(length, ' ');
  ok(stillpoint_world_warnings(world, lines.data(), lines.size(), &length));
  EXPECT_THAT(lines, testing::AllOf(HasSubstr("'a.gltf'"), testing::EndsWith("KHR_materials_sheen\n")));
  stillpoint_world_close(world);
}

TEST_F(CApi, QueriesAndEditsTheGround) {
  stillpoint_body_info body{sizeof body};
  ok(stillpoint_get_body(world, 0, &body));
  EXPECT_TRUE(body.name == std::string("yard") && body.flat && body.has_sea && body.sea_level == -5 &&
              body.radius == 500);

  const std::array<stillpoint_coordinates, 2> path{{{0, 0}, {40, 0}}};
  const std::array<double, 2> ends{10, 40};
  const int32_t paving = STILLPOINT_SOIL;
  const std::array<float, 3> red{1, 0, 0};
  const stillpoint_flatten road{sizeof road, 0, path.data(), ends.data(), 2, 4, 2, &paving, red.data()};
  uint64_t edit = 0;
  ok(stillpoint_add_edit(world, &road, &edit));
  const stillpoint_coordinates middle{20, 0};
  double height = 0;
  stillpoint_vec3 normal{};
  stillpoint_surface surface{sizeof surface};
  ok(stillpoint_height(world, 0, middle, &height));
  ok(stillpoint_normals(world, 0, &middle, 1, 1, &normal));
  ok(stillpoint_surfaces(world, 0, &middle, 1, &surface));
  EXPECT_EQ(height, 25);
  EXPECT_NEAR(normal.x, -0.6, 1e-12);
  EXPECT_TRUE(surface.type == STILLPOINT_SOIL && surface.color[0] == 1);

  const stillpoint_region region{sizeof region, middle, 4};
  const stillpoint_collision_mesh* mesh = nullptr;
  ok(stillpoint_make_collision_mesh(world, 0, &region, 2, &mesh));
  EXPECT_TRUE(mesh->columns == 3 && mesh->index_count == 24 && mesh->vertices[2] == -1.5F &&
              mesh->origin.z == 25 * 65536);
  stillpoint_free_collision_mesh(mesh);

  const std::array from{at(20, -9, 5), at(90, -9, 5)};
  const std::array to{at(20, 9, 5), at(90, 9, 5)};
  std::array<bool, 2> clear{};
  ok(stillpoint_lines_of_sight(world, {}, from.data(), to.data(), 2, clear.data()));
  EXPECT_TRUE(!clear[0] && clear[1]);
  ok(stillpoint_undo_edit(world, edit));
  EXPECT_EQ(stillpoint_undo_edit(world, edit), STILLPOINT_NOT_FOUND);
}

TEST_F(CApi, MovesObjectsAndReportsTheirContacts) {
  const stillpoint_id ball = add(STILLPOINT_DYNAMIC, at(0, 0, 3));
  const stillpoint_id walker = add(STILLPOINT_WALKER, at(10, 0, 0));
  const stillpoint_id lift = add(STILLPOINT_KINEMATIC, at(20, 0, 0));
  const stillpoint_id drone = add(STILLPOINT_DYNAMIC, at(30, 0, 9));
  const stillpoint_control control{sizeof control, {0, 1, 0}};
  ok(stillpoint_set_control(world, walker, &control));
  ok(stillpoint_move_to(world, lift, at(20, 0, 7), no_rotation, 1));
  ok(stillpoint_set_thrust(world, drone, {0, 0, 2 * 9.81}, {}, true));
  ok(stillpoint_apply_impulse(world, drone, {6, 0, 0}, {}, {}));
  ok(stillpoint_set_data(world, ball, "a\0b", 3));
  std::vector<stillpoint_contact> contacts;
  ok(stillpoint_advance(
      world, 3,
      [](void* user, const stillpoint_contact* contact) {
        static_cast<decltype(contacts)*>(user)->push_back(*contact);
      },
      &contacts));

  EXPECT_TRUE(contacts.size() == 2 && contacts[1].first.serial == ball.serial && contacts[1].normal.z == 1);
  EXPECT_TRUE(state_of(ball).asleep && state_of(walker).footing == STILLPOINT_STANDING);
  EXPECT_NEAR(state_of(walker).motion.position.y / 65536.0, 3, 0.02);
  EXPECT_EQ(state_of(lift).motion.position.z, 7 * 65536);
  EXPECT_NEAR(state_of(drone).motion.position.x / 65536.0, 39, 1e-4);
  stillpoint_object object{sizeof object};
  ok(stillpoint_get_object(world, ball, &object));
  EXPECT_TRUE(object.name == std::string("thing") && object.data_length == 3 &&
              std::memcmp(object.data, "a\0b", 3) == 0);

  stillpoint_neighbor found{};
  size_t count = 0;
  ok(stillpoint_within(world, {}, at(11, 0, 0), 20, &found, 1, &count));
  EXPECT_TRUE(count == 3 && found.id.serial == walker.serial);
  ok(stillpoint_nearest(world, {}, at(99, 0, 0), INFINITY, &found, 1, &count));
  EXPECT_TRUE(count == 1 && found.id.serial == drone.serial);
}

TEST_F(CApi, TakesArraysOfStructsFromALaterHeader) {
  add(STILLPOINT_FIXED, at(0, 0, 3));
  struct Later {
    stillpoint_ray ray;
    double more = 1;
  };
  struct LaterHit {
    stillpoint_hit hit{sizeof(LaterHit)};
    double more = 1;
  };
  std::array<Later, 2> rays{};
  std::array<LaterHit, 2> hits{};
  for (int k = 0; k < 2; ++k) {
    ok(stillpoint_ray_init(&rays[k].ray, sizeof(Later)));
    rays[k].ray.origin = at(k * 5, 0, 9);
    rays[k].ray.direction = {0, 0, -1};
  }
  ok(stillpoint_cast(world, &rays[0].ray, 2, &hits[0].hit));
  EXPECT_TRUE(hits[0].hit.what == STILLPOINT_HIT_OBJECT && hits[0].hit.tag == 77 && hits[0].more == 0);
  EXPECT_TRUE(hits[1].hit.what == STILLPOINT_HIT_GROUND && std::abs(hits[1].hit.distance - 9) < 1e-9);
}

TEST_F(CApi, StreamsPatchesOnTheHostsThreadsAndOutlivesItsWorld) {
  stillpoint_view_options options;
  stillpoint_camera camera;
  stillpoint_motion gate{};
  ok(stillpoint_view_options_init(&options, sizeof options));
  ok(stillpoint_camera_init(&camera, sizeof camera));
  ok(stillpoint_viewpoint(world, "gate", &gate));
  options.layout = STILLPOINT_Y_UP_LEFT_HANDED;
  options.pixel_error = 40;
  options.post_task = [](void* /*user*/, void (*run)(void*), void* task) { run(task); };
  camera.position = gate.position;
  stillpoint_view* view = nullptr;
  ok(stillpoint_view_create(world, &options, &view));
  stillpoint_world_close(std::exchange(world, nullptr));

  stillpoint_view_frame frame{sizeof frame};
  stillpoint_patch_draw draw{sizeof draw};
  stillpoint_mesh_data mesh{sizeof mesh};
  stillpoint_tile_data tile{sizeof tile};
  EXPECT_EQ(stillpoint_view_draw(view, 0, &draw), STILLPOINT_BAD_INPUT);
  ok(stillpoint_view_settle(view, &camera, &frame));
  EXPECT_TRUE(frame.settled && frame.added_meshes.count == frame.draw_count && frame.eye_low[1] == 3);
  ok(stillpoint_view_draw(view, 0, &draw));
  ok(stillpoint_view_mesh(view, draw.mesh, &mesh));
  ok(stillpoint_view_tile(view, draw.tile.tile, &tile));
  EXPECT_TRUE(draw.transform[13] == -3 && mesh.positions[1] == 0 && mesh.positions[0] < 0 && tile.normals[1] == 32767);
  const uint16_t* indices = nullptr;
  size_t count = 0;
  ok(stillpoint_view_indices(view, 0, &indices, &count));
  EXPECT_EQ(count, 32 * 32 * 6);
  EXPECT_EQ(stillpoint_view_indices(view, 16, &indices, &count), STILLPOINT_BAD_INPUT);
  EXPECT_EQ(stillpoint_view_mesh(view, draw.tile.tile, &mesh), STILLPOINT_NOT_FOUND);
  camera.fov = NAN;
  EXPECT_EQ(stillpoint_view_update(view, &camera, 0.1, &frame), STILLPOINT_BAD_INPUT);
  stillpoint_view_destroy(view);
}

TEST_F(CApi, HasAFloatingOriginThatNeedsNoWorld) {
  stillpoint_origin* origin = nullptr;
  stillpoint_vec3 point{};
  ok(stillpoint_origin_create(STILLPOINT_Z_UP_LEFT_HANDED, 100, &origin));
  ok(stillpoint_origin_center_on(origin, at(7500000000000, 0, 0), no_rotation));
  ok(stillpoint_origin_move(origin, {50, 0, 0}));
  ok(stillpoint_origin_to_host(origin, at(7500000000001, 2, 3), &point));
  EXPECT_TRUE(point.x == 150 && point.y == 100 && point.z == 300);
  stillpoint_origin_destroy(origin);
}

TEST_F(CApi, BadInputGivesACodeAndAMessage) {
  const auto refused = [](stillpoint_status status, stillpoint_status expected, const char* message) {
    EXPECT_EQ(status, expected) << message;
    EXPECT_THAT(stillpoint_last_error(), HasSubstr(message));
  };
  double number = 5;
  refused(stillpoint_height(world, 0, {NAN, 0}, &number), STILLPOINT_BAD_INPUT, "finite");
  refused(stillpoint_height(world, 1, {}, &number), STILLPOINT_BAD_INPUT, "no body 1");
  refused(stillpoint_height(nullptr, 0, {}, &number), STILLPOINT_NULL_ARGUMENT, "'world' is null");
  refused(stillpoint_height(world, 0, {}, nullptr), STILLPOINT_NULL_ARGUMENT, "null");
  refused(stillpoint_heights(world, 0, nullptr, 1, &number), STILLPOINT_NULL_ARGUMENT, "'places' is null");
  ok(stillpoint_heights(world, 0, nullptr, 0, nullptr));
  EXPECT_EQ(number, 5);

  stillpoint_ray ray;
  stillpoint_hit hit{};
  ok(stillpoint_ray_init(&ray, sizeof ray));
  refused(stillpoint_cast(world, &ray, 1, &hit), STILLPOINT_BAD_INPUT, "the size of 'hits' is 0");
  hit.size = sizeof hit;
  refused(stillpoint_cast(world, &ray, 1, &hit), STILLPOINT_BAD_INPUT, "ray 0: the direction is (0, 0, 0)");

  const stillpoint_id stale = add(STILLPOINT_DYNAMIC, {});
  ok(stillpoint_remove_object(world, stale));
  refused(stillpoint_apply_impulse(world, stale, {}, {}, {}), STILLPOINT_NOT_FOUND, "no object");
  refused(stillpoint_remove_object(world, {}), STILLPOINT_NOT_FOUND, "no object");
  stillpoint_object object;
  stillpoint_id id{};
  ok(stillpoint_object_init(&object, sizeof object));
  refused(stillpoint_add_object(world, &object, nullptr), STILLPOINT_NULL_ARGUMENT, "null");
  object.mobility = 258;
  refused(stillpoint_add_object(world, &object, &id), STILLPOINT_BAD_INPUT, "the mobility is 258");
  size_t count = 1;
  ok(stillpoint_list_objects(world, nullptr, 0, &count));
  EXPECT_EQ(count, 0);

  stillpoint_world* other = nullptr;
  refused(stillpoint_world_from_memory("format = 9", 10, "new.toml", nullptr, &other), STILLPOINT_BAD_INPUT,
          "new.toml, line 1");
  refused(stillpoint_advance(world, INFINITY, nullptr, nullptr), STILLPOINT_BAD_INPUT, "inf");
  refused(stillpoint_origin_move(nullptr, {}), STILLPOINT_NULL_ARGUMENT, "'origin' is null");
  stillpoint_view_frame frame{sizeof frame};
  refused(stillpoint_view_settle(nullptr, nullptr, &frame), STILLPOINT_NULL_ARGUMENT, "'view' is null");
  stillpoint_view_destroy(nullptr);
  stillpoint_free_collision_mesh(nullptr);
}

TEST(CScatter, ItCountsAllFillsWhatFitsAndFollowsTheClock) {
  stillpoint_world* world = nullptr;
  ok(stillpoint_world_open("moon", nullptr, &world));
  size_t count = 0;
  ok(stillpoint_scatter(world, 0, {10, 20}, 60, nullptr, 0, &count));
  ASSERT_GT(count, 2);
  std::array<stillpoint_scatter_instance, 3> found{{{sizeof found[0]}, {sizeof found[0]}, {sizeof found[0]}}};
  size_t again = 0;
  ok(stillpoint_scatter(world, 0, {10, 20}, 60, found.data(), 2, &again));
  EXPECT_EQ(again, count);
  EXPECT_EQ(found[1].kind, STILLPOINT_BOULDER);
  EXPECT_GT(found[1].scale.z, 0);
  EXPECT_EQ(found[2].scale.z, 0);

  std::array<stillpoint_vec3, 2> suns{};
  ok(stillpoint_sun(world, 0, suns.data()));
  ok(stillpoint_set_time(world, 1e5));
  ok(stillpoint_sun(world, 0, &suns[1]));
  EXPECT_GT(std::abs(suns[0].y - suns[1].y), 0.1);
  EXPECT_NE(stillpoint_set_time(world, NAN), STILLPOINT_OK);
  stillpoint_world_close(world);
}

TEST_F(CApi, HasASteppedOriginAndCentimeters) {
  stillpoint_stepped_options options;
  ok(stillpoint_stepped_options_init(&options, sizeof options));
  options.step = 2000;
  stillpoint_stepped* origin = nullptr;
  ok(stillpoint_stepped_create(&options, &origin));
  stillpoint_origin_shift shift{sizeof shift};
  ok(stillpoint_stepped_follow(origin, at(3900, 0, 0), &shift));
  EXPECT_TRUE(shift.shifted && shift.scene.x == -4000 && shift.to.x == at(4000, 0, 0).x);
  ok(stillpoint_stepped_follow(origin, at(3900, 0, 0), &shift));
  EXPECT_FALSE(shift.shifted);
  stillpoint_vec3 point{};
  bool in_range = true;
  ok(stillpoint_stepped_to_host(origin, at(-900000, 5, 0), &point, &in_range));
  EXPECT_TRUE(!in_range && point.x == -22250 && point.y == 5);
  stillpoint_position position{};
  ok(stillpoint_stepped_from_host(origin, {1, -2, 3}, &position));
  stillpoint_stepped_destroy(origin);

  std::array<std::int32_t, 3> with_sign{};
  std::array<std::uint32_t, 3> without{};
  ok(stillpoint_to_centimeters(position, {}, with_sign.data()));
  EXPECT_EQ(with_sign, (std::array{400100, -200, 300}));
  EXPECT_NE(stillpoint_to_unsigned_centimeters(position, {}, without.data()), STILLPOINT_OK);
  ok(stillpoint_to_unsigned_centimeters(position, at(0, -3, 0), without.data()));
  ok(stillpoint_from_unsigned_centimeters(without.data(), {}, &position));
  EXPECT_EQ(position.y, 65536);
  ok(stillpoint_from_centimeters(with_sign.data(), {}, &position));
  EXPECT_EQ(position.y, -2 * 65536);
  EXPECT_NE(stillpoint_from_centimeters(nullptr, {}, &position), STILLPOINT_OK);
}

TEST_F(CApi, HasABintreeAndARayCaster) {
  stillpoint_camera camera;
  ok(stillpoint_camera_init(&camera, sizeof camera));
  camera.position = at(0, 0, 3);
  camera.fov = 90;
  camera.width = camera.height = 2;
  stillpoint_ray_caster* caster = nullptr;
  const stillpoint_ray_caster_options alone{.size = sizeof alone, .threads = 1};
  ok(stillpoint_ray_caster_create(world, &alone, &caster));
  stillpoint_shot_options shot;
  ok(stillpoint_shot_options_init(&shot, sizeof shot));
  shot.sun = {0, 0, 1};
  std::array<float, 4> depth{};
  std::array<std::uint8_t, 12> color{};
  ok(stillpoint_ray_caster_shoot(caster, &camera, &shot, color.data(), depth.data()));
  EXPECT_EQ(depth[0], HUGE_VALF);
  EXPECT_NEAR(depth[3], 6, 1e-3);
  EXPECT_GT(color.back(), 20);
  EXPECT_NE(stillpoint_ray_caster_shoot(caster, &camera, nullptr, nullptr, nullptr), STILLPOINT_OK);
  stillpoint_ray_caster_destroy(caster);

  stillpoint_bintree_options options;
  ok(stillpoint_bintree_options_init(&options, sizeof options));
  options.triangles = 100;
  options.max_splits = 1;
  stillpoint_bintree* bintree = nullptr;
  ok(stillpoint_bintree_create(world, &options, &bintree));
  stillpoint_bintree_frame frame{sizeof frame};
  camera.width = camera.height = 500;
  ok(stillpoint_bintree_update(bintree, &camera, &frame));
  EXPECT_EQ(frame.triangle_count, 5U);
  ok(stillpoint_bintree_settle(bintree, &camera, &frame));
  EXPECT_TRUE(frame.settled && frame.triangle_count > 80 && frame.triangle_count <= 100);
  EXPECT_EQ(frame.positions[3 * frame.indices[0] + 2], -3);
  stillpoint_bintree_destroy(bintree);
}

TEST_F(CApi, NullOptionsMeanTheDefaults) {
  stillpoint_view* view = nullptr;
  stillpoint_bintree* bintree = nullptr;
  stillpoint_stepped* origin = nullptr;
  ok(stillpoint_view_create(world, nullptr, &view));
  ok(stillpoint_bintree_create(world, nullptr, &bintree));
  ok(stillpoint_stepped_create(nullptr, &origin));
  stillpoint_origin_shift shift{sizeof shift};
  ok(stillpoint_stepped_follow(origin, at(2100, 0, 0), &shift));
  EXPECT_EQ(shift.scene.x, -2000);
  stillpoint_stepped_destroy(origin);
  stillpoint_bintree_destroy(bintree);
  stillpoint_view_destroy(view);
}

TEST_F(CApi, AVehicleOfPartsIsDrivenFromZeroedStructsAndReadBack) {
  std::array<stillpoint_wheel, 4> wheels{};
  for (int k = 0; k < 4; ++k)
    wheels[k] = {.size = sizeof wheels[k], .position = {k < 2 ? -1.0 : 1.0, k % 2 * 2.0 - 1, -0.5}, .drive = 35};
  const std::array<stillpoint_part, 2> parts{{{.size = sizeof(stillpoint_part), .box_size = {1.5, 3, 0.5}},
                                              {.size = sizeof(stillpoint_part), .radius = 0.2, .mass = 10}}};
  const stillpoint_object car{.size = sizeof car,
                              .motion = {.position = at(0, 0, 1)},
                              .mass = 400,
                              .parts = parts.data(),
                              .wheels = wheels.data(),
                              .part_count = parts.size(),
                              .wheel_count = wheels.size()};
  stillpoint_id id{};
  ok(stillpoint_add_object(world, &car, &id));
  ok(stillpoint_advance(world, 2, nullptr, nullptr));
  const stillpoint_control control{.size = sizeof control, .throttle = 1};
  ok(stillpoint_set_control(world, id, &control));
  int steps = 0;
  ok(stillpoint_advance_steps(
      world, 4, [](void* count, double /*seconds*/) { ++*static_cast<int*>(count); }, nullptr, &steps));
  EXPECT_EQ(steps, 240);
  EXPECT_NEAR(state_of(id).motion.velocity.y, 4 * (1 - 0.03 * 9.81), 0.7);

  std::array<stillpoint_wheel_state, 1> states{{{sizeof states[0]}}};
  size_t count = 0;
  ok(stillpoint_get_wheels(world, id, states.data(), states.size(), &count));
  EXPECT_EQ(count, 4U);
  EXPECT_NEAR(states[0].load, 981, 100);
  stillpoint_object read{sizeof read};
  ok(stillpoint_get_object(world, id, &read));
  ASSERT_EQ(std::pair(read.part_count, read.wheel_count), std::pair(parts.size(), wheels.size()));
  EXPECT_EQ(read.parts[0].form, STILLPOINT_BOX);
  EXPECT_EQ(read.wheels[3].radius, 0.35);
  ok(stillpoint_remove_part(world, id, 1, &read));
  EXPECT_EQ(std::pair(read.mass, state_of(id).mass), std::pair(10.0, 390.0));
}

TEST_F(CApi, ARopeHoldsAWeightAndReportsItsLoad) {
  const double length = 6;
  const stillpoint_joint rope{.size = sizeof rope,
                              .kind = STILLPOINT_SPRING,
                              .first = add(STILLPOINT_FIXED, at(0, 0, 20)),
                              .second = add(STILLPOINT_DYNAMIC, at(0, 0, 15)),
                              .max = &length,
                              .name = "rope"};
  stillpoint_joint_id id{};
  ok(stillpoint_add_joint(world, &rope, &id));
  ok(stillpoint_advance(world, 1, nullptr, nullptr));
  ok(stillpoint_find_joint(world, "rope", &id));
  stillpoint_joint_state state{sizeof state};
  ok(stillpoint_get_joint_state(world, id, &state));
  EXPECT_NEAR(state.position, 6, 0.001);
  EXPECT_NEAR(state.force, 2 * 9.81, 0.01);
  stillpoint_joint read{sizeof read};
  ok(stillpoint_get_joint(world, id, &read));
  EXPECT_TRUE(read.min == nullptr && read.max != nullptr && *read.max == 6);
  ok(stillpoint_remove_joint(world, id));
  EXPECT_NE(stillpoint_remove_joint(world, id), STILLPOINT_OK);
}

}  // namespace
