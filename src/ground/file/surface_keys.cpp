#include <charconv>

#include "ground/file/keys.h"
#include "ground/materials/imagery.h"

namespace stillpoint::engine::world_file {
namespace {

constexpr std::array<std::string_view, 4> placement_keys{"bbox", "at", "extent", "heading"};

MapRectangle read_rectangle(const Table& table, const Shape& shape, const Image& image) {
  if (const auto box = table.find("bbox")) {
    for (const std::string_view key : std::span(placement_keys).subspan(1)) {
      if (const auto other = table.find(key)) other->fail("'bbox' replaces '{}': keep one or the other", key);
    }
    const std::vector<Value> sides = box->list(4, 4, "[7.9, 46.4, 8.1, 46.6]");
    const glm::dvec4 numbers(sides[0].number(), sides[1].number(), sides[2].number(), sides[3].number());
    return box->with_location([&] { return MapRectangle(shape, numbers); });
  }
  const double extent = table.require("extent", "5000").number({0.01, 4.0 * shape.radius()});
  double heading = 0.0;
  table.read("heading", heading);
  const glm::dvec2 pixels(image.width, image.height);
  return {shape, read_coordinates(table.require("at", "[46.5, 8.0]"), shape),
          pixels * (extent / std::max(pixels.x, pixels.y)), heading};
}

/// Reads the key `image`. The picture lies where the table's keys say, or else where its import does.
std::shared_ptr<const Imagery> read_imagery(const Table& table, const Value& value, const Shape& shape,
                                            const GroundFiles& files) {
  const ImageFile file = value.with_location([&] { return files.imagery(value.text()); });
  const Image& image = file.pixels->image();
  const auto imported = [&] {
    toml::table keys;
    try {
      keys = toml::parse(file.placement);
    } catch (const toml::parse_error&) {
      keys.clear();
    }
    if (keys.empty())
      value.fail(
          "'{}' does not say where it lies: give a 'bbox', as in [-180, -90, 180, 90], or an 'at' and an 'extent'",
          value.text());
    if (keys["plane"].value_or(false) != shape.flat())
      value.fail("'{}' was imported for a {}: import it again {} --plane", value.text(),
                 shape.flat() ? "globe" : "plane", shape.flat() ? "with" : "without");
    for_each_source(keys, [](toml::source_region& source) { source = {}; });
    return value.with_location([&] {
      return read_rectangle(Table(Value(keys, "its place"), {"bbox", "at", "extent", "plane"}), shape, image);
    });
  };
  const bool is_placed =
      std::ranges::any_of(placement_keys, [&](std::string_view key) { return table.find(key).has_value(); });
  const MapRectangle place = is_placed ? read_rectangle(table, shape, image) : imported();
  double falloff = place.circles_globe() ? 0.0 : 0.03 * std::min(place.meters().x, place.meters().y);
  table.read("falloff", falloff, {0.0, 1e9});
  return std::make_shared<Imagery>(file.pixels, place, falloff);
}

}  // namespace

glm::vec3 read_color(const Value& value) {
  const std::string text = value.text();
  unsigned bits = 0;
  const char* const end = text.data() + text.size();
  if (text.size() != 7 || text.front() != '#' || std::from_chars(text.data() + 1, end, bits, 16).ptr != end)
    value.fail("'{}' is no color: give red, green and blue in hexadecimal, as in \"#c2b280\"", text);
  return glm::vec3(bits >> 16, (bits >> 8) & 0xFF, bits & 0xFF) / 255.0F;
}

MaterialLayer read_material_layer(const Value& value, const GroundDefinition& so_far, const GroundFiles& files) {
  const Table table(value, {"type", "color", "ramp", "over", "mask", "opacity", "tint", "image", "bbox", "at", "extent",
                            "heading", "falloff"});
  MaterialLayer material;
  std::optional<glm::vec3> usual_color;
  if (const auto type = table.find("type")) {
    material.type = read_surface_type(*type, *so_far.materials);
    usual_color = (*so_far.materials)[static_cast<int>(*material.type)].color;
  }
  if (const auto over = table.find("over")) material.over = read_sum(*over, so_far.layers);
  const std::optional<Value> image = table.find("image");
  for (const std::string_view key : image
                                        ? std::vector<std::string_view>{"color", "ramp", "over"}
                                        : std::vector<std::string_view>{"bbox", "at", "extent", "heading", "falloff"}) {
    if (const auto stray = table.find(key))
      stray->fail("'{}' is for a surface {} an 'image': remove it{}", key, image ? "without" : "with",
                  image ? "" : ", or put it in a mask");
  }
  if (image) {
    material.imagery = read_imagery(table, *image, so_far.shape, files);
  } else if (const auto ramp = table.find("ramp")) {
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
    material.ramp = {
        {0.0, usual_color && !table.find("color") ? *usual_color : read_color(table.require("color", "\"#c2b280\""))}};
  }
  material.masks = read_masks(table, so_far);
  table.read("opacity", material.opacity, share_limits);
  table.read("tint", material.tint);
  return material;
}

}  // namespace stillpoint::engine::world_file
