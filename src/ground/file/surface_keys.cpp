#include <charconv>

#include "ground/file/keys.h"

namespace stillpoint::engine::world_file {

glm::vec3 read_color(const Value& value) {
  const std::string text = value.text();
  unsigned bits = 0;
  const char* const end = text.data() + text.size();
  if (text.size() != 7 || text.front() != '#' || std::from_chars(text.data() + 1, end, bits, 16).ptr != end)
    value.fail("'{}' is no color: give red, green and blue in hexadecimal, as in \"#c2b280\"", text);
  return glm::vec3(bits >> 16, (bits >> 8) & 0xFF, bits & 0xFF) / 255.0F;
}

MaterialLayer read_material_layer(const Value& value, const std::vector<Layer>& layers) {
  const Table table(value, {"type", "color", "ramp", "over", "mask", "opacity", "tint"});
  MaterialLayer material;
  if (const auto type = table.find("type")) material.type = static_cast<SurfaceType>(type->choice(surface_type_names));
  if (const auto over = table.find("over")) material.over = read_sum(*over, layers);
  if (const auto ramp = table.find("ramp")) {
    if (table.find("color")) ramp->fail("a surface has both 'color' and 'ramp': keep one");
    constexpr std::string_view example = R"([[0, "#4a6b2f"], [2000, "#8a7b5c"]])";
    for (const Value& entry : ramp->list(1, 32, example)) {
      const std::vector<Value> pair = entry.list(2, 2, example);
      const RampStop stop{pair[0].number(), read_color(pair[1])};
      if (!material.ramp.empty() && stop.at < material.ramp.back().at + 1e-6)
        entry.fail("the numbers of 'ramp' must rise, as in {}", example);
      material.ramp.push_back(stop);
    }
  } else {
    material.ramp = {{0.0, read_color(table.require("color", "\"#c2b280\""))}};
  }
  material.masks = read_masks(table, layers);
  table.read("opacity", material.opacity, share_limits);
  table.read("tint", material.tint);
  return material;
}

}  // namespace stillpoint::engine::world_file
