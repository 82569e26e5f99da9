#include "ground/file/ground_file.h"

#include "base/errors.h"
#include "ground/file/keys.h"
#include "ground/file/presets.h"

namespace stillpoint::engine {
namespace world_file {
namespace {

constexpr std::size_t max_bodies = 1024;

/// This runs before any other key is checked, because the keys of a newer format may all be unknown.
void check_format(const toml::table& document, const std::string& name) {
  const toml::node* node = document.get("format");
  if (node == nullptr)
    throw_error("{}, line 1: the key 'format' is missing: begin the file with format = {}", name, world_format);
  const Value value(*node, "format");
  const std::int64_t format = value.integer();
  if (format < 1) value.fail("there is no format {}: write format = {}", format, world_format);
  if (format > world_format)
    value.fail("format {} is newer than this program, which reads format {}: update Stillpoint", format, world_format);
}

std::optional<Sun> read_sun(const Table& file) {
  const std::optional<Value> value = file.find("sun");
  if (!value) return std::nullopt;
  const Table table(*value, {"radius", "gravity"});
  Sun sun;
  table.read("radius", sun.radius, {Shape::min_size, 1e12});
  table.read("gravity", sun.gravity, {0.0, 1e9});
  return sun;
}

}  // namespace

Table top_table(Document& document) {
  check_format(document.root(), document.name());
  return {Value(document.root(), "the file"),
          {"format", "body", "viewpoint", "object", "joint", "sun", "server", "material"}};
}

std::vector<Body> read_bodies(const Document& document, const Table& file, Simd simd, const GroundFiles& files) {
  const std::optional<Sun> sun = read_sun(file);
  const std::shared_ptr<const Materials> materials = read_materials(file, files);
  std::vector<Body> bodies;
  std::uint64_t last_edit = 0;
  for (const Value& body : file.tables("body", max_bodies)) {
    fill_from_preset(const_cast<toml::node&>(body.node()));
    bodies.push_back(read_body(document, body, bodies, last_edit, sun, materials, simd, files));
    bodies.back().ground.share_cache_of(bodies.front().ground);
  }
  if (bodies.empty()) file.value().fail("the world has no body: add [[body]], and under it radius = 6371000");
  return bodies;
}

}  // namespace world_file

std::vector<Body> read_bodies(std::istream& stream, const std::string& name, const GroundFiles& files) {
  world_file::Document document(stream, name);
  return read_bodies(document, top_table(document), available_simd().back(), files);
}

std::string world_text(const std::string& file_or_preset, const Encoding& encoding) {
  if (is_preset_name(file_or_preset)) return std::string(preset_text(file_or_preset));
  std::ifstream stream = open_input(path_from_utf8(file_or_preset));
  return read_text(stream, file_or_preset, world_file::max_file_bytes, encoding);
}

bool is_preset_name(const std::string& file_or_preset) {
  const std::filesystem::path path = path_from_utf8(file_or_preset);
  std::error_code ignored;
  // A folder does not count, because it may have a preset's name: `tour moon -o moon` creates one.
  const bool is_file = std::filesystem::exists(path, ignored) && !std::filesystem::is_directory(path, ignored);
  return !is_file && !path.has_extension() && !path.has_parent_path();
}

}  // namespace stillpoint::engine
