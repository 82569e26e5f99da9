#include <algorithm>

#include <fmt/format.h>

#include "ground/file/keys.h"
#include "ground/materials/image.h"

namespace stillpoint::engine::world_file {
namespace {

constexpr int max_texture_side = 4096;
constexpr std::size_t max_material_data = 65536;

std::shared_ptr<const ImagePyramid> read_texture(const Table& table, std::string_view key, const GroundFiles& files,
                                                 std::string& file) {
  const std::optional<Value> value = table.find(key);
  if (!value) return nullptr;
  file = value->text();
  if (!files.texture) return nullptr;
  std::shared_ptr<const ImagePyramid> texture = value->with_location([&] { return files.texture(file); });
  if (const Image& image = texture->image(); std::max(image.width, image.height) > max_texture_side)
    value->fail("'{}' has {} by {} pixels, past a texture's limit of {} a side: scale it down", file, image.width,
                image.height, max_texture_side);
  return texture;
}

void read_material(const Table& table, const GroundFiles& files, bool is_built_in, SurfaceMaterial& material) {
  if (const auto pattern = table.find("pattern")) {
    if (is_built_in) pattern->fail("a built-in material keeps its pattern: remove 'pattern', or choose another name");
    material.pattern = read_surface_type(*pattern, *standard_materials());
  }
  if (const auto friction = table.find("friction")) {
    material.friction = friction->number({0.0, 10.0});
    material.tire_grip = std::min(material.friction / SurfaceMaterial::usual_friction, 1.0);
  }
  table.read("rolling_resistance", material.rolling_resistance, share_limits);
  if (const auto color = table.find("color")) material.color = read_color(*color);
  if (const auto data = table.find("data")) {
    if (!data->node().is_string()) data->wrong_type("text in quotes");
    material.data = data->node().as_string()->get();
    if (material.data.size() > max_material_data) data->fail("'data' is past its limit of 64 KiB: shorten it");
  }
  material.texture = read_texture(table, "texture", files, material.texture_file);
  material.normal_map = read_texture(table, "normal_map", files, material.normal_file);
  table.read("texture_size", material.texture_size, {0.01, 10000.0});
  table.read("shuffle", material.shuffle);
  // The color is part of the ground, which must not depend on a texture, so the file has to state it.
  if (material.texture && !material.color && !is_built_in) {
    const glm::ivec3 mean(material.texture->mean() * 255.0F + 0.5F);
    table.value().fail(
        "a material with a texture needs a 'color', which maps and distant views show: add color = "
        "\"#{:02x}{:02x}{:02x}\", the texture's mean",
        mean.r, mean.g, mean.b);
  }
}

}  // namespace

SurfaceType read_surface_type(const Value& value, const Materials& materials) {
  std::vector<std::string_view> names(materials.size());
  std::ranges::transform(materials, names.begin(),
                         [](const SurfaceMaterial& own) -> std::string_view { return own.name; });
  return static_cast<SurfaceType>(value.choice(names, "the world"));
}

std::shared_ptr<const Materials> read_materials(const Table& file, const GroundFiles& files) {
  const std::vector<Value> entries = file.tables("material", max_materials);
  if (entries.empty()) return standard_materials();
  Materials materials = *standard_materials();
  std::vector<std::string> names;
  for (const Value& entry : entries) {
    const Table table(entry, {"name", "pattern", "friction", "rolling_resistance", "color", "data", "texture",
                              "normal_map", "texture_size", "shuffle"});
    const Value name = table.require("name", "\"ice\"");
    if (std::ranges::count(names, name.text()) > 0) name.fail("two materials are named '{}': rename one", name.text());
    names.push_back(name.text());
    const auto known = std::ranges::find(materials, name.text(), &SurfaceMaterial::name);
    const bool is_built_in = known != materials.end();
    if (!is_built_in && materials.size() == max_materials)
      entry.fail("one 'material' too many: the limit is {}, beside the built-in ones",
                 max_materials - built_in_materials);
    read_material(table, files, is_built_in,
                  is_built_in ? *known : materials.emplace_back(SurfaceMaterial{.name = name.text()}));
  }
  return std::make_shared<Materials>(std::move(materials));
}

}  // namespace stillpoint::engine::world_file
