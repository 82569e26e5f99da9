// The real window, on an X server of the test's own, driven by xdotool.

#include <png.h>

#include "app/cli/program.h"
#include "support/served.h"

namespace stillpoint::engine::test {
namespace {

using testing::HasSubstr;

struct Window : ProgramTest {
  ~Window() override { shell("kill $(cat viewer.pid server.pid)"); }

  void start_display(const std::string& size) {
    ASSERT_EQ(shell("command -v Xvfb && command -v xdotool"), 0) << "install xvfb and xdotool";
    shell("Xvfb -displayfd 3 -noreset -nolisten tcp -screen 0 " + size +
          "x24 3>display >/dev/null 2>&1 & echo $! >server.pid");
    ASSERT_TRUE(eventually([&] { return folder.read("display").ends_with('\n'); }));
    display =
        "env -u WAYLAND_DISPLAY XDG_CACHE_HOME=$PWD DISPLAY=:" + std::to_string(std::stoi(folder.read("display")));
  }

  void open(const std::string& arguments) {
    if (display.empty()) {
      ASSERT_NO_FATAL_FAILURE(start_display("800x600"));
    }
    shell("(" + display + suppress_driver_leaks() + " '" STILLPOINT_PROGRAM "' view " + arguments +
          " & echo $! >viewer.pid; wait $!; echo $? >status) >printed 2>errors &");
    ASSERT_TRUE(eventually([&] { return has_ended() || xdo("search --name '^Stillpoint .'") == 0; }));
    ASSERT_FALSE(has_ended()) << folder.read("errors");
    id = std::to_string(std::stol(out));
    ASSERT_EQ(xdo("windowmove " + id + " 0 0 windowfocus --sync " + id), 0) << err;
  }

  int xdo(const std::string& words) { return shell(display + " xdotool " + words); }
  [[nodiscard]] bool has_ended() const { return !folder.read("status").empty(); }

  /// The title has the body, the mode, the place and the altitude.
  std::string title() {
    xdo("getwindowname " + id);
    return out;
  }
  bool shows(const std::string& words) {
    return eventually([&] { return title().find(words) != std::string::npos; });
  }
  bool prints(const std::string& words) {
    return eventually([&] { return folder.read("printed").find(words) != std::string::npos; });
  }
  double latitude() {
    const std::string text = title();
    return std::stod(text.substr(text.rfind('|', text.find(',')) + 1));
  }
  void hold_until(const std::string& keys, const std::function<bool()>& done) {
    xdo("keydown " + keys);
    EXPECT_TRUE(eventually(done)) << keys << ": " << title();
    xdo("keyup " + keys);
  }

  std::string display;
  std::string id;
};

TEST_F(Window, APersonFliesChangesViewpointWalksBuildsAndTakesAScreenshot) {
  const std::string world = R"(format = 1
[[body]]
name = "isle"
radius = 1000000
atmosphere = {}
layer = [{ wavelength = 900, amplitude = 40, octaves = 6 }]
surface = [{ type = "grass", color = "#508030" }]
[[viewpoint]]
name = "high"
at = [10, 20, 3000]
[[viewpoint]]
name = "low"
at = [-30, 40, 50]
)";
  folder.write("w.toml", world);
  ASSERT_NO_FATAL_FAILURE(open("w.toml --size 800x600"));
  ASSERT_TRUE(shows("isle | fly | 10.00000, 20.00000 | 3000 m")) << out;
  hold_until("w", [&] { return latitude() > 10.1; });

  xdo("key n");
  ASSERT_TRUE(shows("| -30.00000, 40.00000 | 50.0 m")) << out;
  xdo("key 3");
  ASSERT_TRUE(shows("walk | -30.00000, 40.00000 | 1.7 m")) << out;
  hold_until("w", [&] { return latitude() > -29.9998; });
  EXPECT_TRUE(shows("| 1.7 m")) << out;

  // A drag turns the walker round.
  xdo("mousemove 320 300 mousedown 1 mousemove 790 300 mouseup 1 mousemove 320 300 mousedown 1 mousemove 790 300 "
      "mouseup 1");
  hold_until("w", [&] { return latitude() < -30; });

  xdo("mousemove 500 480 click 1 key p key o");
  EXPECT_TRUE(prints("kind = \"flatten\""));
  EXPECT_TRUE(prints("name = \"crate1\""));

  xdo("key F12");
  ASSERT_TRUE(prints("stillpoint-0001.png"));
  png_image image{.version = PNG_IMAGE_VERSION};
  ASSERT_TRUE(png_image_begin_read_from_file(&image, (folder / "stillpoint-0001.png").c_str()));
  ASSERT_EQ(std::pair(image.width, image.height), std::pair(800U, 600U));
  image.format = PNG_FORMAT_RGB;
  std::vector<std::array<std::uint8_t, 3>> pixels(std::size_t{800} * 600);
  ASSERT_TRUE(png_image_finish_read(&image, nullptr, pixels.data(), 0, nullptr));
  EXPECT_GT(pixels.front()[2], pixels.front()[0] + 30) << "the sky is blue";
  EXPECT_GT(pixels[std::size_t{800} * 599][1], pixels[std::size_t{800} * 599][2] + 10) << "the grass is green";

  xdo("key g type '5, 6, 700'");
  xdo("key Return");
  ASSERT_TRUE(shows("fly | 5.00000, 6.00000 | 700 m")) << out;
  folder.write("w.toml", std::string(world).replace(world.find("isle"), 4, "renamed"));
  EXPECT_TRUE(shows("renamed | fly | 5.00000, 6.00000 | 700 m")) << out;

  xdo("key ctrl+q");
  ASSERT_TRUE(eventually([&] { return has_ended(); }));
  EXPECT_EQ(folder.read("status"), "0\n") << folder.read("errors");
}

#ifdef STILLPOINT_NET
TEST_F(Window, AHoleThatIsDugWithTheMouseIsThereAfterClosing) {
  folder.write("w.toml", "format = 1\nviewpoint = [{ at = [0, 0, 20], pitch = -90 }]\n[[body]]\nsize = 1000");
  ASSERT_NO_FATAL_FAILURE(open("w.toml --size 800x600"));
  ASSERT_TRUE(shows("| 20.0 m")) << out;
  xdo("key j mousemove 400 300 mousedown 1");
  EXPECT_TRUE(eventually([&] { return title().find("| 20.") == std::string::npos; }));
  xdo("mouseup 1 key ctrl+q");
  ASSERT_TRUE(eventually([&] { return has_ended(); }));
  ASSERT_EQ(run("height w.toml --saved w.work.db --at 0,0"), 0) << err;
  EXPECT_LT(std::stod(out), -0.9);
}
#endif

TEST_F(Window, ABintreeIsWalkedOnAndTheOriginIsSwitched) {
  ASSERT_NO_FATAL_FAILURE(open("moon --size 320x240 --lod bintree --triangles 20000"));
  std::vector<std::string> pictures;
  for (const std::string keys : {"k F12", "F12", "F5 F12"}) {
    const std::string name = "stillpoint-000" + std::to_string(pictures.size() + 1) + ".png";
    xdo("key " + keys);
    ASSERT_TRUE(prints(name));
    pictures.push_back(folder.read(name));
  }
  EXPECT_TRUE(pictures[0] == pictures[1]);
  EXPECT_TRUE(pictures[1] != pictures[2]);
  xdo("key 3");
  ASSERT_TRUE(shows("walk |")) << out;
  const double start = latitude();
  hold_until("w d", [&] { return latitude() != start; });
}

TEST_F(Window, At144DpiTheWindowIsHalfAsLargeAgain) {
  ASSERT_NO_FATAL_FAILURE(start_display("2560x1440"));
  ASSERT_EQ(shell(display + " xprop -root -f RESOURCE_MANAGER 8s -set RESOURCE_MANAGER 'Xft.dpi: 144'"), 0) << err;
  folder.write("w.toml", "format = 1\n[[body]]\nsize = 1000\n");
  ASSERT_NO_FATAL_FAILURE(open("w.toml"));
  xdo("getwindowgeometry " + id);
  EXPECT_THAT(out, HasSubstr("1920x1080"));
}

TEST_F(Window, ADriverBelowOpenGl45GivesWayToSoftware) {
  ASSERT_NO_FATAL_FAILURE(start_display("800x600"));
  // Mesa's softpipe has OpenGL 3.3.
  display += " GALLIUM_DRIVER=softpipe";
  ASSERT_NO_FATAL_FAILURE(open("moon --size 320x240"));
  EXPECT_THAT(folder.read("errors"), testing::AllOf(HasSubstr("softpipe, OpenGL 3.3"), HasSubstr("draws instead")));
}

#ifdef STILLPOINT_NET
TEST_F(Window, APersonJoinsAServerTravelsWalksAndBuildsThere) {
  const Served served;
  ASSERT_NO_FATAL_FAILURE(open("--size 800x600 --name ada --connect " + served.url));
  ASSERT_TRUE(shows("isle | fly | 10.00000, 20.00000")) << out;
  const auto has = [&](const std::string& route, const std::string& words) {
    return served.ask("GET /api/v1/" + route).body.find(words) != std::string::npos;
  };
  xdo("key n");
  ASSERT_TRUE(shows("| -10.00000, -160.00000")) << out;
  xdo("key 3");
  hold_until("w", [&] { return has("players", "\"at\":[-9.9998"); });
  xdo("mousemove 500 580 click 1 key p key o");
  EXPECT_TRUE(eventually([&] { return has("objects", "\"owner\":\"ada\"") && has("edits", "\"owner\":\"ada\""); }));
  // Until the server's answer has come, there is nothing to undo.
  EXPECT_TRUE(
      eventually([&] { return xdo("key u") == 0 && served.metric("edits") == 0; }, std::chrono::milliseconds(200)));
  xdo("key ctrl+q");
  ASSERT_TRUE(eventually([&] { return has_ended() && served.metric("players") == 0; }));
  EXPECT_EQ(folder.read("status"), "0\n") << folder.read("errors");
}
#endif

// Weston stops asking for frames once it has been idle for a second, as any compositor does for a hidden window. It
// runs on the X server, since GLFW 3.3 crashes under a compositor with no pointer.
TEST_F(Window, OnWaylandAWindowThatIsAskedForNoFramesGoesOnRunning) {
  ASSERT_NO_FATAL_FAILURE(start_display("800x600"));
  Process compositor(folder, display +
                                 " XDG_RUNTIME_DIR=$PWD weston --backend=x11-backend.so --use-pixman --no-config "
                                 "--socket=screen --idle-time=1");
  ASSERT_TRUE(eventually([&] { return compositor.has_ended() || std::filesystem::exists(folder / "screen"); }));
  ASSERT_FALSE(compositor.has_ended()) << compositor.err();
  folder.write("w.toml", "format = 1\n[[body]]\nsize = 1000\n");
  Process viewer(folder,
                 "env -u DISPLAY XDG_RUNTIME_DIR=$PWD XDG_CACHE_HOME=$PWD WAYLAND_DISPLAY=screen WAYLAND_DEBUG=client "
                 "LD_LIBRARY_PATH='" STILLPOINT_WAYLAND_GLFW "' '" STILLPOINT_PROGRAM "' view w.toml --size 160x90");
  // The log of the protocol has a line for each frame that the viewer hands over. Weston asks for 60 at most.
  const auto frames = [&] {
    const std::string log = viewer.err();
    int count = 0;
    for (std::size_t at = 0; (at = log.find(".commit(", at)) != std::string::npos; ++at) ++count;
    return count;
  };
  EXPECT_TRUE(eventually([&] { return viewer.has_ended() || frames() > 200; }));
  if (viewer.err().find("there is no display") != std::string::npos) GTEST_SKIP() << "this GLFW has no Wayland";
  EXPECT_FALSE(viewer.has_ended()) << viewer.err();
}

using NoWindow = ProgramTest;

TEST_F(NoWindow, WithNoDisplayItSaysSoAndSuggestsATour) {
  EXPECT_EQ(shell("env -u DISPLAY -u WAYLAND_DISPLAY -u XDG_RUNTIME_DIR '" STILLPOINT_PROGRAM "' view moon"), 1);
  EXPECT_THAT(err, testing::AllOf(HasSubstr("no display"), HasSubstr("stillpoint tour")));
}

}  // namespace
}  // namespace stillpoint::engine::test
