// The physics of objects and joints as a world file describes them.

#include "api/physics/lab.h"

namespace stillpoint::test {
namespace {

/// A gateway of one glTF file, 4 m wide and high, with an opening that is 2 m wide and 3 m high.
constexpr std::string_view gateway = R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 1, 2]}],
"nodes": [{"mesh": 0, "translation": [-2, 0, 0], "scale": [1, 4, 1]}, {"mesh": 0, "translation": [1, 0, 0], "scale": [1, 4, 1]},
          {"mesh": 0, "translation": [-1, 3, 0], "scale": [2, 1, 1]}],
"meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 5}]}],
"accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0]}],
"bufferViews": [{"buffer": 0, "byteLength": 48}],
"buffers": [{"byteLength": 48, "uri":
"data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAAACAPwAAgD8AAAAA"}]})";

TEST(Files, AWalkerPassesThroughAFixedModelsOpeningAndIsStoppedByItsPosts) {
  const std::string text = "format = 1\n[[body]]\n" + plane + "[[object]]\nmodel = 'gate.gltf'\nat = [0, 5, 0]";
  Lab lab(World::open(
      "w.toml", {.read_file = [&](std::string_view path) { return path == "w.toml" ? text : std::string(gateway); }}));
  const ObjectId through = lab.world.add({.motion = at({0, 0, 0}), .mobility = Mobility::walker});
  const ObjectId stopped = lab.world.add({.motion = at({1.5, 0, 0}), .mobility = Mobility::walker});
  for (const ObjectId& id : {through, stopped}) lab.world.set_control(id, {{0, 2, 0}});
  lab.world.advance(5);
  EXPECT_NEAR(lab.point(through).y, 10, 0.2);
  EXPECT_THAT(lab.point(stopped), IsNear(Vec3{1.5, 4.7, 0}, 0.02));
}

TEST(Files, TablesOfPartsAndWheelsBelongToTheObjectAboveThemInAFileOfAnySize) {
  for (const int count : {2, 6000}) {
    std::string text = plane;
    for (int k = 0; k < count; ++k) {
      text += fmt::format(
          "[[object]]\nname = 'o{0}'\nat = [{0}, 0, 1]\nmass = 9\n[[object.part]]\nradius = 0.25\n"
          "[[object.wheel]]\ndrive = {0}\n[[ object . part ]]\nheight = 1\n",
          k);
      if (k == 1) text += "[[joint]]\nobjects = ['o0', 'o1']\nname = 'j'\n";
    }
    const Lab lab(text);
    const Object last = lab.world.object(lab[fmt::format("o{}", count - 1)]);
    ASSERT_EQ(last.parts.size(), 2U);
    EXPECT_EQ(last.parts[1].form, Form::capsule);
    EXPECT_EQ(last.wheels.at(0).drive, count - 1);
    EXPECT_EQ(lab.world.joint(lab.world.find_joint("j")).second, lab["o1"]);
  }
}

TEST(Files, MistakesAreNamedWithTheirLine) {
  const std::string start = plane + "[[object]]\nname = 'a'\nat = [0, 0, 1]\n[[object]]\nname = 'b'\n";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"at = [0, 0]\npoints = [[0, 0, 0], [1, 0, 0], [2, 0, 0], [3, 0, 0]]", "hull"},
      {"at = [0, 0]\npoints = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]\ntriangles = [[0, 1, 3]]", "2"},
      {"at = [0, 0]\nmass = 1\npoints = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]\ntriangles = [[0, 1, 2]]", "mesh"},
      {"at = [0, 0]\nwheel = [{}]", "mass"},
      {"at = [0, 0]\nmass = 1\nwheel = [{ raduis = 1 }]", "radius"},
      {"at = [0, 0]\nmass = 1\nengine = [{ medium = 'space' }]", "water"},
      {"at = [0, 0]\nmass = 1\nfuel = 2", "fuel"},
      {"at = [0, 0]\nmass = 1\ntrigger = true", "trigger"},
      {"at = [0, 0]\nlayer = 32", "31"},
      {"parent = 'c'", "'c'"},
      {"parent = 'a'\nat = [0, 0]", "position"},
      {"mass = 1\norbit = { altitude = 5 }", "globe"},
      {"at = [0, 0]\n[[joint]]\nobjects = ['a', 'b']", "dynamic"},
      {"at = [0, 0]\nmass = 1\n[[joint]]\nobjects = ['a', 'b']\nkind = 'hinge'\naxis = [0, 0, 0]", "axis"}};
  for (const auto& [keys, word] : cases) {
    const std::string text = start + keys;
    EXPECT_THAT(refusal_of([&] { const Lab lab(text); }),
                AllOf(HasSubstr(word), testing::ContainsRegex("line [0-9]+:")))
        << keys;
  }
}

}  // namespace
}  // namespace stillpoint::test
