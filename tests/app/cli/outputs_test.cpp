// Which files a command may overwrite, and what it says of the models that it reads.

#include "app/cli/program.h"
#include "support/models.h"

namespace stillpoint::engine::test {
namespace {

struct Outputs : ProgramTest {
  Outputs() { folder.write("w.toml", world); }

  void expect_refused(const std::string& command, const std::string& file, const std::string& reason) {
    const std::string before = folder.read(file);
    const auto files = folder.file_count();
    EXPECT_EQ(run(command), 2) << command;
    EXPECT_THAT(err, testing::AllOf(testing::HasSubstr(reason), testing::HasSubstr("--force"))) << command;
    EXPECT_EQ(folder.read(file), before) << command;
    EXPECT_EQ(folder.file_count(), files) << command;
  }

  const std::string world = "format = 1\n[[body]]\nsize = 1000\n";
  const std::string map = "map w.toml --size 4x4 ";
  const std::string render = "render w.toml --at 0,0,2 --size 4x4 --renderer raycast ";
  const std::string mesh = "mesh w.toml --level 1 ";
  const std::string tour = "tour w.toml --at 0,0,2 --size 4x4 --renderer raycast --frames 2 ";
};

TEST_F(Outputs, AUsersFileNeedsForceAndAnEarlierOutputDoesNot) {
  const std::string png = png_bytes(Picture(2, 2));
  std::filesystem::create_directory(folder / "t");
  for (const auto& [command, file, own] : std::vector<std::array<std::string, 3>>{
           {map + "-o a.png", "a.png", png},
           {map + "-o notes", "notes", "a,b\n1,2\n"},
           {render + "-o b.png", "b.png", png},
           {render + "-o c.png --depth c.pfm", "c.pfm", "Pf\n1 1\n-1.000000\nabcd"},
           {render + "-o d.png --stats d.json", "d.json", R"({"triangles": 3})"},
           {mesh + "-o e.obj", "e.obj", "v 0 0 0\n"},
           {mesh + "-o f.glb", "f.glb", R"(glTF{"asset":{"generator":"Blender","version":"2.0"}})"},
           {tour + "-o t", "t/frame-0001.png", png}}) {
    folder.write(file, own);
    expect_refused(command, file, "is not an earlier");
    EXPECT_EQ(run(command + " --force"), 0) << err;
    EXPECT_NE(folder.read(file), own);
    EXPECT_EQ(run(command), 0) << err;
  }
  folder.write("g.svg", "<svg/>");
  expect_refused("jitter -o g.svg", "g.svg", "is not an earlier");
}

TEST_F(Outputs, AnotherCommandsOutputIsOfAnotherKind) {
  const std::string region = " w.toml --center 0,0 --extent 8 --resolution 1 ";
  ASSERT_EQ(run(render + "-o a.png"), 0) << err;
  expect_refused(map + "-o a.png", "a.png", "is not an earlier map");
  ASSERT_EQ(run("export heightmap" + region + "-o b.png"), 0) << err;
  expect_refused(render + "-o b.png", "b.png", "is not an earlier picture");
  ASSERT_EQ(run("export gltf" + region + "-o c.glb"), 0) << err;
  expect_refused(mesh + "-o c.glb", "c.glb", "is not an earlier mesh");
}

TEST_F(Outputs, AnInputIsKeptUnderAnyNameEvenIfItWasAnOutput) {
  folder.write("home", world);
  expect_refused("map home --size 4x4 -o ./home", "home", "is an input");
  std::filesystem::create_symlink("w.toml", folder / "link.png");
  expect_refused(map + "-o link.png", "w.toml", "is an input");
  ASSERT_EQ(run(mesh + "-o land.glb"), 0) << err;
  folder.write("w.toml", world + "[[object]]\nmodel = 'land.glb'\nat = [0, 0, 0]\n");
  expect_refused(mesh + "-o land.glb", "land.glb", "is an input");
}

TEST_F(Outputs, EveryPosesFileIsCheckedBeforeTheFirstIsWritten) {
  folder.write("poses.csv", "lat,lon,alt\n0,0,2\n0,0,3\n");
  folder.write("p-0001.png", "mine");
  expect_refused("render w.toml --size 4x4 --renderer raycast --poses poses.csv -o p.png", "p-0001.png",
                 "is not an earlier");
}

TEST_F(Outputs, AnEmptyFileIsReplacedAndAWriteProtectedOneIsNot) {
  folder.write("a.png", "");
  ASSERT_EQ(run(map + "-o a.png"), 0) << err;
  std::filesystem::permissions(folder / "a.png", std::filesystem::perms::owner_read);
  expect_refused(map + "-o a.png", "a.png", "is write-protected");
}

TEST_F(Outputs, TwoOutputsCannotShareAFile) {
  EXPECT_EQ(run(render + "-o same --depth ./same"), 2);
  EXPECT_THAT(err, testing::HasSubstr("two outputs"));
}

TEST_F(Outputs, AnIgnoredExtensionIsNamedOnceOnStandardError) {
  Sign sign;
  sign.document["extensionsUsed"] = {"KHR_materials_sheen"};
  sign.save(folder);
  const std::string object = "[[object]]\nmodel = 'sign.gltf'\nat = [0, 0, 0]\n";
  folder.write("w.toml", world + object + object);
  ASSERT_EQ(run("height w.toml --at 0,0"), 0) << err;
  EXPECT_EQ(err,
            "Warning: the model 'sign.gltf' may not look as intended, since this program ignores the extension "
            "KHR_materials_sheen\n");
}

}  // namespace
}  // namespace stillpoint::engine::test
