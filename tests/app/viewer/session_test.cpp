#include "viewer/session.h"

#include "support/errors.h"
#include "support/folder.h"
#include "support/models.h"
#include "support/worlds.h"

namespace stillpoint::engine::test {
namespace {

using viewer::Session;

std::string hills(int seed) {
  return "# mine\nformat = 1\n[[body]]\nradius = 1e6\nseed = " + std::to_string(seed) +
         "\n[[body.layer]]\nwavelength = 900\namplitude = 60\noctaves = 3\n"
         "[[viewpoint]]\nname = 'a'\nat = [1, 2, 20]\npitch = -40\n[[viewpoint]]\nname = 'b'\nat = [3, 4, 500]";
}

struct ViewerSession : testing::Test {
  [[nodiscard]] Session::Start start() const {
    folder.write("w.toml", hills(1));
    const std::string file = (folder / "w.toml").string();
    World world = open_world(file);
    const Viewpoint viewpoint = world.viewpoints.front();
    return {std::move(world), file, viewpoint};
  }
  void wait(double seconds = 0.6) {
    for (int k = 0; k < seconds * 10; ++k) session.advance({}, 0.1);
  }
  void pick_middle() { session.pick({}, {640, 360}); }
  CameraController::Status status() { return session.camera_controller().status(); }

  Folder folder;
  std::ostringstream output;
  Session session{start(), output};
};

TEST_F(ViewerSession, ItGoesToNamesAndToCoordinatesAsPeopleTypeThem) {
  for (const char* text : {"b", " 3, 4, 500", "3 4 500", "3,0; 4,0; 500", "3N, 4E, 500"}) {
    session.go_to("a");
    session.go_to(text);
    EXPECT_NEAR(status().viewpoint.place.where.lon, 4, 1e-9) << text;
    EXPECT_NEAR(status().altitude, 500, 1e-3) << text;
  }
  for (const char* text : {"", "c", "3", "1, 2, 3, 4"})
    EXPECT_THAT(error_of([&] { session.go_to(text); }), HasSubstr("LAT, LON")) << text;
  EXPECT_THAT(error_of([&] { session.go_to("91, 0"); }), HasSubstr("latitude"));
  EXPECT_EQ(session.next_viewpoint(-1).name, "b");
}

TEST_F(ViewerSession, ASavedViewpointIsAddedToTheFileAndOpensAsItWas) {
  session.advance({.move = {1, 1, 0}, .look = {33, 5}}, 0.2);
  const Viewpoint current_viewpoint = status().viewpoint;
  EXPECT_THAT(session.save_viewpoint(R"(my "best" \ view)"), HasSubstr("Saved"));
  EXPECT_THAT(folder.read("w.toml"), testing::StartsWith(hills(1)));
  const Viewpoint saved = open_world((folder / "w.toml").string()).find_viewpoint(R"(my "best" \ view)");
  EXPECT_LT(glm::length(saved.place.position - current_viewpoint.place.position), 0.01);
  EXPECT_NEAR(saved.attitude.heading, current_viewpoint.attitude.heading, 0.01);
  EXPECT_THAT(error_of([&] { session.save_viewpoint("a"); }), HasSubstr("already"));
}

TEST_F(ViewerSession, AViewpointThatTheFileCannotTakeIsPrintedAndKept) {
  folder.write("w.toml", "format = ");
  EXPECT_THAT(session.save_viewpoint("kept"), HasSubstr("standard output"));
  EXPECT_EQ(folder.read("w.toml"), "format = ");
  EXPECT_EQ(world_from(hills(1) + "\n" + output.str()).viewpoints.back().name, "kept");
  folder.write("w.toml", hills(22));
  wait();
  EXPECT_EQ(session.world().viewpoints.back().name, "kept");
}

TEST_F(ViewerSession, AClickPicksTheGroundOrWhatWasPlacedOnIt) {
  EXPECT_THAT(error_of([&] { session.place({}); }), HasSubstr("click on the ground"));
  pick_middle();
  const CastHit ground = session.picked().value_or(viewer::Pick()).hit;
  ASSERT_EQ(ground.what, CastHit::What::ground);
  EXPECT_NEAR(session.world().bodies[0].altitude(ground.position), 0, 0.002);
  session.flatten(8);
  session.place({.size = 3});
  wait(3);
  pick_middle();
  EXPECT_EQ(session.picked().value_or(viewer::Pick()).name, "crate1");
  session.remove_picked();
  EXPECT_TRUE(session.world().objects.all().empty());
  pick_middle();
  EXPECT_THAT(error_of([&] { session.place({.kind = viewer::Prototype::Kind::model, .path = "no.glb"}); }),
              HasSubstr("no.glb"));
  session.pick({120, 100, 100}, {50, 0});
  EXPECT_FALSE(session.picked());
}

TEST_F(ViewerSession, APadIsLevelCanBeUndoneAndIsPrintedAsTheFileWouldHaveIt) {
  pick_middle();
  const CastHit hit = session.picked().value_or(viewer::Pick()).hit;
  const auto beside = [&](const World& world) {
    const Ground& ground = world.bodies[0].ground;
    return ground.height(ground.shape().site({hit.where.lat, hit.where.lon + 0.001}));
  };
  const double before = beside(session.world());
  ASSERT_GT(std::abs(before - hit.height), 0.1);
  session.flatten(30);
  EXPECT_NEAR(beside(session.world()), hit.height, 0.002);
  EXPECT_NEAR(beside(world_from(hills(1) + "\n" + output.str())), hit.height, 0.002);
  session.undo();
  EXPECT_EQ(beside(session.world()), before);
  EXPECT_THAT(error_of([&] { session.undo(); }), HasSubstr("nothing to undo"));
}

TEST_F(ViewerSession, WhatIsPastedIntoTheFileIsThereOnceAndWhatIsPlacedLaterStays) {
  pick_middle();
  session.flatten(5);
  session.place({});
  const std::string pasted = "\n" + output.str();
  folder.write("w.toml", hills(1) + pasted);
  wait();
  EXPECT_EQ(session.world().edits.size(), 1);
  pick_middle();
  session.place({});
  folder.write("w.toml", hills(1) + pasted + "\n");
  wait();
  EXPECT_EQ(session.world().objects.all().size(), 2);
}

TEST_F(ViewerSession, AModelThatWasMissingIsLoadedWhenItAppears) {
  folder.write("w.toml", hills(1) + "\n[[object]]\nmodel = 'sign.gltf'");
  wait();
  EXPECT_THAT(session.reload_error(), HasSubstr("sign.gltf"));
  Sign().save(folder);
  wait();
  EXPECT_EQ(session.reload_error(), "");
}

TEST_F(ViewerSession, ASavedFileIsReloadedAndAnErrorLeavesTheLastGoodWorld) {
  pick_middle();
  session.flatten(5);
  session.place({});
  session.go_to("b");
  folder.write("w.toml", hills(22));
  wait();
  EXPECT_EQ(session.world().bodies[0].ground.definition().seed, 22);
  EXPECT_NEAR(status().altitude, 500, 0.01);
  EXPECT_EQ(session.world().edits.size(), 1);
  EXPECT_EQ(session.world().objects.all().size(), 1);

  folder.write("w.toml", hills(333) + "\nhedding = 3");
  wait();
  EXPECT_THAT(session.reload_error(), AllOf(HasSubstr("w.toml, line 17"), HasSubstr("heading")));
  std::filesystem::remove(folder / "w.toml");
  wait();
  EXPECT_THAT(session.reload_error(), HasSubstr("w.toml"));
  EXPECT_EQ(session.world().bodies[0].ground.definition().seed, 22);

  folder.write("new", "format = 1\n[[body]]\nsize = 100");
  std::filesystem::rename(folder / "new", folder / "w.toml");
  wait();
  EXPECT_EQ(session.reload_error(), "");
  EXPECT_TRUE(session.world().bodies[0].ground.shape().flat());
}

TEST_F(ViewerSession, TheClockRunsAtItsRateAndTakesTheSunWithIt) {
  const auto sun = [&] { return session.display().frame({60, 16, 9}, 0.1).sun; };
  const glm::dvec3 first = sun();
  session.time_rate = 43200;
  session.toggle_pause();
  wait();
  EXPECT_EQ(sun(), first);
  session.toggle_pause();
  wait(1);
  EXPECT_NEAR(seconds_of(session.world().time), 43200, 0.01);
  EXPECT_LT(glm::distance(sun(), first * glm::dvec3(-1, -1, 1)), 1e-3);
}

}  // namespace
}  // namespace stillpoint::engine::test
