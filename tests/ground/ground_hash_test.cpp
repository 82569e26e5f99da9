// Every key that shapes the ground must change the ground hash. These tests have no list of such keys: they ask the
// reader for the keys of each table, give each key several values, and require the hashes to differ. Only the keys that
// do not shape the ground are listed, so a new key fails here until it is either hashed or added to that list.

#include <regex>

#include <fmt/format.h>

#include "base/toml_table.h"
#include "ground/file/ground_file.h"
#include "ground/landforms/landform.h"
#include "ground/layers/kind.h"
#include "ground/materials/image.h"
#include "support/errors.h"
#include "support/pyramids.h"

namespace stillpoint::engine::test {
namespace {

/// The keys that the hash may ignore, as TABLE.KEY.
const std::set<std::string> unhashed_keys{
    // These place, move or light the body.
    "body.name", "body.gravity", "body.position", "body.parent", "body.day", "body.tilt", "body.orbit",
    "body.atmosphere", "body.clouds", "body.sea_color", "body.regolith", "body.exposure",
    // This only says how a preset's keys are merged.
    "body.extend",
    // These only color the ground and its scatter.
    "surface.color", "surface.ramp", "surface.over", "surface.tint", "scatter.color", "edit.color", "edit.name",
    // Scatter keeps off pads and roads, so their surface type does not affect it.
    "flatten.name", "flatten.surface", "flatten.color",
    // Each kind of edit has other keys.
    "flatten.kind", "edit.kind",
    // These draw a model or collide with it, and the ground library never reads its file.
    "scatter.collider", "scatter.model",
    // The first is a label, and the others replace keys that the entry has, so water_test.cpp checks them.
    "water.name", "water.dry", "water.outline"};

/// Values of every type that a key can have. Numbers within a key's own limits are added to them.
constexpr const char* sample_values = R"(values = [
  true, false, 1, 2, 3, 0.05, 0.1, 0.25, 0.5, 'height', 'latitude', 'hybrid', 'ridged', 'rock', 'bush', 'sand', 'moon', 'desert',
  'sphere', 'wgs84', [1, 2], [1, 3], [[0, 0], [1, 5]], [[0, 0], [1, 7]], [[1, 1], [1.1, 1]], [[1, 1], [1.1, 1.1]],
  [[0, 5], [9, 0]], [[0, 7], [9, 0]], [1, 2, 3, 4], [1, 2, 3, 5], { height = 2 }, { height = 3 }])";

/// The hash includes the heights at some probes, which would hide a key that it forgot. Pads that cover a whole globe
/// of 200 km make those heights zero.
std::string covering_pads() {
  std::string pads;
  for (const char* at : {"0, 0", "0, 90", "0, 180", "0, -90", "90, 0", "-90, 0"})
    pads += fmt::format("{{ kind = 'flatten', at = [{}], radius = 200000, falloff = 1, height = 0 }},", at);
  return pads;
}

/// Changes the keys of one table of a world file, and of the tables in it.
class KeyChanger {
 public:
  /// Fails for each key that no table gave two values, since it has then not been tested.
  ~KeyChanger() {
    for (const std::string& key : accepted_)
      EXPECT_TRUE(changed_.contains(key))
          << "the reader took no two values for " << key << ": add some to `sample_values`";
  }

  /// `path` leads to the table from the body, and `label` is its name in `unhashed_keys`. The table first gets each key
  /// of `pinned` that it accepts, so that no key reaches the hash only through the default of another.
  void check(const std::string& body, const std::string& path, const std::string& label,
             const std::string& pinned = "") {
    file_ = toml::parse("format = 1\n[[body]]\n" + body);
    toml::table& table = *file_.at_path("body[0]" + path).as_table();
    const std::vector<std::string> keys = keys_of(table);
    for (const auto& [key, value] : toml::parse(pinned)) {
      if (std::ranges::count(keys, key.str()) > 0) table.insert(key, value);
    }
    SCOPED_TRACE(body.substr(0, 120));
    ASSERT_EQ(error_of([&] { return hash(); }), "(no error)");
    check(table, label);
  }

 private:
  [[nodiscard]] std::uint64_t hash() const {
    static const auto first = body_from(real_keys("", "", "")).ground.pyramids().at(0);
    static const auto second = body_from(cliff_keys(false)).ground.pyramids().at(0);
    std::stringstream text;
    text << file_;
    const auto open = [](const std::string& name) { return name == "height" ? first : second; };
    const auto heightmap = [](const std::string& name) {
      return std::make_shared<GrayImage>(GrayImage{2, 2, {0, 0, 0, static_cast<std::uint16_t>(name.size())}});
    };
    const auto imagery = [](const std::string& name) {
      return ImageFile{std::make_shared<ImagePyramid>(Image{1, 1, {Texel(name.size())}}), ""};
    };
    return read_bodies(text, "test.toml", {open, heightmap, imagery}).front().ground.hash();
  }

  /// Returns the keys that the reader accepts in a table, which it lists when it meets a key that resembles none.
  std::vector<std::string> keys_of(toml::table& table) const {
    const std::string unknown(30, '0');
    table.insert(unknown, 1);
    const std::string error = error_of([&] { return hash(); });
    table.erase(unknown);
    const std::size_t start = error.find("its keys are ");
    std::istringstream list(start == std::string::npos ? "" : error.substr(start + 12));
    std::vector<std::string> keys;
    for (std::string key; std::getline(list, key, ',');) keys.push_back(key.substr(1));
    return keys;
  }

  void check(toml::table& table, const std::string& label) {
    const std::vector<std::string> keys = keys_of(table);
    ASSERT_FALSE(keys.empty()) << label;
    for (const std::string& key : keys) {
      const std::string name = label + "." + key;
      // The entries of these lists are checked by their own calls.
      const bool is_list =
          name == "body.layer" || name == "body.surface" || name == "body.scatter" || name == "body.water";
      if (is_list || unhashed_keys.contains(name)) continue;
      if (table[key].is_table()) {
        check(*table[key].as_table(), name);
        continue;
      }
      const toml::table original = table;
      const std::vector<std::uint64_t> hashes = hashes_for(table, key);
      table.erase(key);
      if (original.contains(key)) table.insert(key, *original.get(key));
      accepted_.insert(name);
      if (hashes.size() < 2) continue;
      changed_.insert(name);
      EXPECT_GT(std::set(hashes.begin(), hashes.end()).size(), 1)
          << name << " does not change the ground hash: hash it, or list it in `unhashed_keys` if it shapes no ground";
    }
  }

  /// Returns the hash for each value that the reader accepts for a key.
  std::vector<std::uint64_t> hashes_for(toml::table& table, const std::string& key) const {
    toml::array values = *toml::parse(sample_values)["values"].as_array();
    table.insert_or_assign(key, 1e300);
    const std::string error = error_of([&] { return hash(); });
    if (error.find("does nothing in a layer") != std::string::npos) return {};
    static const std::regex limits_pattern(R"(give a number from (\S+) to (\S+)$)");
    if (std::smatch limits; std::regex_search(error, limits, limits_pattern)) {
      for (const double share : {0.001, 0.6, 0.7})
        values.push_back(glm::mix(std::stod(limits[1]), std::stod(limits[2]), share));
    }
    std::vector<std::uint64_t> hashes;
    for (const toml::node& value : values) {
      table.insert_or_assign(key, value);
      error_of([&] { hashes.push_back(hash()); });
    }
    return hashes;
  }

  toml::table file_;
  std::set<std::string> accepted_;
  std::set<std::string> changed_;
};

constexpr const char* sample_mask = "mask = { of = 'height', from = 10, to = 20 }";

TEST(GroundHash, ChangesWithEveryKeyOfEveryLayerKind) {
  KeyChanger changer;
  for (const auto& kind : terrain::make_layer_kinds()) {
    std::string keys = fmt::format("kind = '{}', name = 'a'", kind->name());
    for (const terrain::KindKey& key : kind->keys()) {
      if (key.value_in<std::string>(*kind) != nullptr) keys += fmt::format(", {} = {}", key.name, key.example);
    }
    if (kind->name() == "stamp") keys += ", at = [5, 5], extent = 100";
    if (kind->name() == "landform") {
      changer.check(
          fmt::format("radius = 200000\nlayer = [{{ {}, path = [[5, 5], [5, 6]], profile = [[0, 9], [99, 0]] }}, {}]",
                      keys, covering_pads()),
          ".layer[0]", "layer");
      keys += ", at = [5, 5], profile = [[0, 9], [99, 0]]";
    }
    changer.check(fmt::format("radius = 200000\nlayer = [{{ {} }}, {}]", keys, covering_pads()), ".layer[0]", "layer",
                  std::string("wavelength = 100\namplitude = 1\noctaves = 1\nterrace = { step = 5 }\n"
                              "warp = { wavelength = 100, amplitude = 1, octaves = 1 }\n") +
                      sample_mask);
  }
  // These keys need others, or conflict with those that are pinned above.
  const std::string data =
      "{ kind = 'elevation', name = 'moon', file = 'height' }, { kind = 'elevation', name = 'sand', file = 'b' }";
  changer.check(
      fmt::format("radius = 200000\nlayer = [{}, {{ kind = 'craters', abundance = 1e-6 }}, {}]", data, covering_pads()),
      ".layer[2]", "layer",
      std::string("largest = 100\nsmallest = 0.1\nterrace = { step = 5 }\nwarp = { wavelength = 100, amplitude = 1, "
                  "octaves = 1 }\n") +
          sample_mask);
}

TEST(GroundHash, ChangesWithEveryKeyOfAPadAndARoad) {
  KeyChanger changer;
  for (const char* keys : {"at = [5, 5], radius = 9", "path = [[5, 5], [5.1, 5]], width = 9"}) {
    changer.check(fmt::format("radius = 200000\nlayer = [{{ kind = 'flatten', {} }}, {}]", keys, covering_pads()),
                  ".layer[0]", "flatten", "falloff = 4\nheight = 6");
  }
}

TEST(GroundHash, ChangesWithEveryKeyOfAStrokeAndAClearing) {
  KeyChanger changer;
  for (const char* keys : {"kind = 'brush', amount = 1", "kind = 'clearing'"})
    changer.check(fmt::format("radius = 200000\nlayer = [{{ wavelength = 9 }}, {{ {}, at = [5, 5], radius = 9 }}, {}]",
                              keys, covering_pads()),
                  ".layer[1]", "edit");
}

TEST(GroundHash, ChangesWithEveryKeyOfABodyItsSurfaceAndItsScatter) {
  const std::string layer = "layer = [{ wavelength = 9, amplitude = 0 }]\n";
  const std::string lists =
      layer +
      "surface = [{ type = 'soil', color = '#102030' }]\n"
      "scatter = [{ kind = 'rock', name = 'a', spacing = 9, size = 1, color = '#102030', on = { soil = 1 } }]\n";
  KeyChanger changer;
  for (const char* size : {"radius = 1000\n", "size = 1000\n"}) changer.check(size + layer, "", "body");
  changer.check("preset = 'moon'\n" + lists, "", "body");
  changer.check("radius = 1000\n" + lists, ".surface[0]", "surface", sample_mask);
  changer.check("radius = 1000\n" + lists, ".scatter[0]", "scatter", sample_mask);
  for (const char* place : {"at = [1, 1], extent = 50, falloff = 1", "bbox = [0, 0, 9, 9]"})
    changer.check(
        fmt::format("radius = 1000\nscatter = [{{ kind = 'rock' }}]\nsurface = [{{ type = 'soil', image = 'a', {} }}]",
                    place),
        ".surface[0]", "surface", sample_mask);
  changer.check("radius = 1000\nscatter = [{ name = 'a', model = 'a' }]", ".scatter[0]", "scatter",
                "mask = { path = [[1, 1], [2, 2]], from = 9, to = 1 }");
  for (const char* rocks : {"size = [1, 2]", "coverage = 0.1"})
    changer.check(fmt::format("radius = 1000\nscatter = [{{ kind = 'rock', name = 'a', {} }}]", rocks), ".scatter[0]",
                  "scatter", sample_mask);
  changer.check(
      "radius = 1000\nlayer = [{ amplitude = 0, offset = 50 }]\nwater = [{ at = [0, 0], radius = 9, level = 4 }]",
      ".water[0]", "water");
  // Two shapes of one radius differ too, although no single key changes one into the other.
  EXPECT_NE(body_from("shape = 'wgs84'").ground.hash(), body_from("radius = 6378137").ground.hash());
}

}  // namespace
}  // namespace stillpoint::engine::test
