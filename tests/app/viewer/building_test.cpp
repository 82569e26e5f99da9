#include "net/storage/saved_world.h"
#include "support/errors.h"
#include "support/models.h"
#include "support/worlds.h"
#include "viewer/saved_work.h"
#include "viewer/tools.h"

#ifdef STILLPOINT_NET
namespace stillpoint::engine::test {
namespace {

using viewer::Tool;

const std::string woods =
    "format = 1\nviewpoint = [{ at = [0, 0, 60], pitch = -90 }]\n[[body]]\nsize = 2000\n"
    "surface = [{ type = 'forest', color = '#405828' }]\nscatter = [{ kind = 'conifer' }]\n";

struct Building : testing::Test {
  Building() {
    folder.write("w.toml", woods);
    Sign().save(folder);
    session = opened();
  }

  std::unique_ptr<viewer::Session> opened() {
    const std::string file = folder / "w.toml";
    viewer::Session::Start start{.world = open_world(file),
                                 .file = file,
                                 .work = viewer::saved_work(folder / "w.work.db", file),
                                 .text = world_text(file)};
    start.viewpoint = start.world.viewpoints.front();
    return std::make_unique<viewer::Session>(std::move(start), output);
  }

  /// Holds the left button for a second, while the pointer moves from the middle to the right by `sweep` of the width.
  void drag(Tool tool, double sweep = 0) {
    for (int k = 0; k <= 11; ++k)
      mouse.use(*session, {.tool = tool, .material = SurfaceType::snow},
                {.left_held = k <= 10, .pointer = glm::dvec2(0.5 + sweep * k / 10, 0.5)}, {}, 0.101);
  }
  void place_sign() {
    mouse.use(*session, {.tool = Tool::place, .prototype = {viewer::Prototype::Kind::model, 1, "sign.gltf"}},
              {.click = glm::dvec2(0.5)}, {}, 0.1);
  }
  void wait(double seconds) const {
    for (int k = 0; k < seconds * 10; ++k) session->advance({}, 0.1);
  }
  [[nodiscard]] const Ground& ground() const { return session->world().bodies[0].ground; }

  Folder folder;
  std::ostringstream output;
  viewer::MouseTool mouse;
  std::unique_ptr<viewer::Session> session;
};

TEST_F(Building, EachDragOrClickIsOneUndo) {
  std::vector<std::uint64_t> hashes;
  for (const Tool tool : {Tool::dig, Tool::smooth, Tool::paint, Tool::clear, Tool::heap}) {
    hashes.push_back(ground().hash());
    drag(tool, 0.2);
    EXPECT_NE(ground().hash(), hashes.back());
  }
  for (int east = 0; east < 20; ++east) EXPECT_EQ(ground().surface({{east, 0, 0}}).type, SurfaceType::snow) << east;
  place_sign();
  const ObjectId sign = session->world().objects.all().begin()->first;
  session->undo();
  EXPECT_EQ(session->world().objects.find(sign), nullptr);
  for (; !hashes.empty(); hashes.pop_back()) {
    session->undo();
    EXPECT_EQ(ground().hash(), hashes.back());
  }
}

TEST_F(Building, RemovingATreeOrAnObjectCanBeUndone) {
  const auto picked = [&](double x) {
    session->pick({}, {x, 360});
    return session->picked().value_or(viewer::Pick()).hit;
  };
  double x = 100;
  while (picked(x).what != CastHit::What::scatter) x += 5;
  const std::uint64_t tree = picked(x).id;
  session->remove_picked();
  EXPECT_NE(picked(x).id, tree);
  session->undo();
  EXPECT_EQ(picked(x).id, tree);
  session->place({.size = 3});
  const ObjectId crate = picked(x).object;
  session->remove_picked();
  session->undo();
  EXPECT_EQ(picked(x).object, crate);
  session->undo();
  EXPECT_TRUE(session->world().objects.all().empty());
}

TEST_F(Building, UndoingARemovalRestoresTheJointsOfOtherObjects) {
  folder.write("w.toml", woods +
                             "[[object]]\nname = 'post'\nat = [0, 0, 30]\nsize = [2, 2, 2]\n"
                             "[[object]]\nname = 'gate'\nat = [3, 0, 30]\nmass = 5\n"
                             "[[joint]]\nkind = 'hinge'\nobjects = ['post', 'gate']\naxis = [0, 0, 1]\n");
  session = opened();
  const Object& gate = session->world().objects.all().rbegin()->second;
  session->pick({}, {640, 360});
  session->remove_picked();
  EXPECT_TRUE(gate.joints.empty());
  session->undo();
  EXPECT_EQ(gate.joints.size(), 1);
  wait(1);
  EXPECT_NEAR((gate.motion.position - Position{}).z, 30, 0.1);
}

TEST_F(Building, APlacedObjectKeepsItsHeightAboveAGroundThatChanges) {
  place_sign();
  const auto height = [&] { return (session->world().objects.all().begin()->second.motion.position - Position{}).z; };
  const double before = height();
  folder.write("w.toml", woods + "layer = [{ amplitude = 0, offset = 50 }]");
  wait(1);
  EXPECT_NEAR(height(), before + 50, 1e-4);
  session->save_work();
  session = opened();
  EXPECT_NEAR(height(), before + 50, 1e-4);
}

TEST_F(Building, APlacedPassengerKeepsItsCarrierWhenTheFileGainsAnObject) {
  const std::string ship =
      "[[object]]\nname = 'ship'\nat = [0, 0, 30]\nmotion = 'kinematic'\ninterior = true\n"
      "part = [{ size = [9, 9, 1] }, { position = [4, 4, 4], size = [1, 1, 8] }]\n";
  folder.write("w.toml", woods + ship);
  session = opened();
  session->pick({}, {640, 360});
  session->place({.size = 1});
  wait(2);
  const auto carrier = [&] {
    const Objects& objects = session->world().objects;
    return objects.at(objects.all().rbegin()->second.parent.id).name;
  };
  ASSERT_EQ(carrier(), "ship");
  folder.write("w.toml", woods + "[[object]]\nname = 'mast'\nat = [500, 0, 30]\n" + ship);
  wait(1);
  EXPECT_EQ(carrier(), "ship");
}

TEST_F(Building, OnlyAnObjectThatTheViewerPlacedGivesWayToItsNamesakeInTheFile) {
  folder.write("w.toml", woods + "[[object]]\nname = 'crate'\nat = [50, 0, 1]\n");
  World world = open_world(folder / "w.toml");
  const std::vector<Body> bodies = world.bodies;
  world.objects.add({.name = "crate"});
  world.objects.add({.name = "crate2"});
  store::write_saved_world(
      folder / "w.work.db",
      store::saved_rows(world, {folder / "w.toml", folder / "w.toml", folder.read("w.toml")}, bodies, nullptr));
  session = opened();
  EXPECT_EQ(session->world().objects.all().size(), 3);
  folder.write("w.toml", folder.read("w.toml") + "[[object]]\nname = 'crate2'\nat = [90, 0, 1]\n");
  wait(1);
  EXPECT_EQ(session->world().objects.all().size(), 3);
}

TEST_F(Building, APlacedObjectStaysOnAGlobeThatGrows) {
  const std::string globe = "format = 1\nviewpoint = [{ at = [10, 20, 60], pitch = -90 }]\n[[body]]\nradius = ";
  folder.write("w.toml", globe + "1e6");
  session = opened();
  place_sign();
  folder.write("w.toml", globe + "1.5e6");
  wait(1);
  const Position position = session->world().objects.all().begin()->second.motion.position;
  EXPECT_NEAR(glm::length(position - Position{}), 1.5e6 + 1, 0.01);
}

TEST_F(Building, TheWorkIsSavedByItselfAndOutlivesAChangeOfTheFile) {
  wait(3);
  session->save_work();
  EXPECT_FALSE(std::filesystem::exists(folder / "w.work.db")) << "looking is not work";
  drag(Tool::dig);
  const double depth = ground().height({});
  EXPECT_LT(depth, -0.5);
  place_sign();
  session->set_mode(CameraController::Mode::walk);
  session->end_step();
  wait(3);
  session = opened();
  EXPECT_EQ(ground().height({}), depth);
  ASSERT_EQ(session->world().objects.all().size(), 1);
  folder.write("w.toml", woods + "layer = [{ amplitude = 0, offset = 5 }]");
  wait(1);
  EXPECT_NEAR(ground().height({}), depth + 5, 1e-9);
  drag(Tool::paint);
  session->save_work();
  session = opened();
  EXPECT_NEAR(ground().height({}), depth + 5, 1e-9);
  EXPECT_EQ(session->world().objects.all().size(), 1);
}

TEST_F(Building, NeitherASecondViewerNorAnotherBodyOverwritesSavedWork) {
  std::unique_ptr<viewer::Session> other = opened();
  drag(Tool::dig);
  session->save_work();
  const std::string first = folder.read("w.work.db");
  other->edit(0, Brush{{9, 9}, {.radius = 1}, 1});
  other->save_work();
  EXPECT_THAT(other->take_messages(), testing::Contains(HasSubstr("w.work.2.db")));
  folder.write("w.toml", "format = 1\n[[body]]\nradius = 1e5");
  wait(1);
  EXPECT_THAT(session->take_messages(), testing::Contains(HasSubstr("do not fit")));
  session->edit(0, Brush{{9, 9}, {.radius = 1}, 1});
  session->save_work();
  EXPECT_TRUE(folder.read("w.work.db") == first);
}

}  // namespace
}  // namespace stillpoint::engine::test
#endif
