#include "world/file/world_file.h"

#include <random>
#include <sstream>

#include <fmt/format.h>

#include "base/errors.h"
#include "base/paths.h"
#include "base/spelling.h"
#include "base/text_input.h"
#include "formats/elev/file.h"
#include "formats/files/ground_files.h"
#include "ground/file/presets.h"
#include "world/file/keys.h"
#include "world/file/rule_keys.h"

namespace stillpoint::engine {
namespace {

using world_file::Document;
using world_file::Table;
using world_file::Value;

constexpr std::size_t max_joints = 100000;

/// The file's objects get the ground's hash as their issuer, so their ids are the same in every run. Objects that are
/// added later get a random issuer.
void read_objects(const Document& document, const Table& table, World& world) {
  if (table.find("object")) world.objects.set_issuer(world.ground_hash());
  const auto find_appearance = [&](const std::string& path, double scale) {
    return world.models.appearance_of(path, scale);
  };
  // The names are indexed only as far as they are needed, because most files never refer to one.
  std::multimap<std::string_view, const Object*> names;
  ObjectId indexed;
  const auto find_object = [&](const Value& value) -> const Object& {
    const std::map<ObjectId, Object>& all = world.objects.all();
    for (auto next = all.upper_bound(indexed); next != all.end(); indexed = next++->first)
      names.emplace(next->second.name, &next->second);
    const std::string name = value.text();
    const auto [first, last] = names.equal_range(name);
    if (first == last)
      value.fail("no object is named '{}': check the name, and put a parent before its child", shortened(name, 256));
    if (std::next(first) != last) value.fail("several objects are named '{}': rename all but one", name);
    return *first->second;
  };
  document.for_each(table, "object", [&](const Value& value) {
    world.objects.add(read_object(value, world, find_appearance, find_object));
  });
  for (const Value& value : table.tables("joint", max_joints)) read_joint(value, world, find_object);
  std::random_device entropy;
  world.objects.set_issuer(std::uint64_t{entropy()} << 32 | entropy());
}

/// `files` may read through the world's `models`.
World read_document(Document& document, Simd simd, const ReadFile& read_file,
                    const std::function<GroundFiles(Models&)>& files) {
  const Table table = world_file::top_table(document);
  World world{.models = {path_from_utf8(document.name()).parent_path(), read_file},
              .rules = world_file::read_rules(table)};
  world.bodies = read_bodies(document, table, simd, files(world.models));
  for (std::size_t body = 0; body < world.bodies.size(); ++body) {
    for (const auto& edit : world.bodies[body].ground.all_edits()) {
      world.last_edit = edit->grading.sequence;
      world.edits[world.last_edit] = {body, edit};
    }
  }
  compute_spheres_of_influence(world.bodies);
  world.viewpoints = read_viewpoints(table, world.bodies);
  read_objects(document, table, world);
  world.clear_scatter_under_objects();
  return world;
}

/// Reads a world whose files are beside it. Elevation files come from `read_elevation`, or from the disk if that is
/// empty.
World read_with_files(Document& document, Simd simd, const ReadFile& read_file, const ReadFile& read_elevation) {
  return read_document(document, simd, read_file, [&](Models& models) {
    GroundFiles files{opened_once(document.name(), [&](const std::filesystem::path& file) {
      return read_elevation ? std::make_shared<elevation::File>(file, read_elevation(file))
                            : std::make_shared<elevation::File>(file);
    })};
    open_pictures_with(files, document.name(),
                       [&models](const std::filesystem::path& file) { return models.read(file); });
    files.model = [&models](const std::string& path) { return models.model_of(path); };
    return files;
  });
}

}  // namespace

World read_world(std::istream& stream, const std::string& name, Simd simd, const ReadFile& read_file,
                 const Encoding& encoding) {
  Document document(stream, name, encoding);
  return read_with_files(document, simd, read_file, {});
}

World read_hosted_world(std::istream& stream, const std::string& name, const ReadFile& read_file) {
  Document document(stream, name);
  return read_with_files(document, available_simd().back(), read_file, read_file);
}

World read_world_without_objects(std::istream& stream, const std::string& name, const GroundFiles& files) {
  Document document(stream, name);
  document.root().erase("object");
  document.root().erase("joint");
  return read_document(
      document, available_simd().back(),
      [](const std::filesystem::path& path) -> std::string {
        throw_error("cannot read '{}': a server's world has no files on this machine", utf8(path));
      },
      [&](Models& /*models*/) { return files; });
}

std::vector<Object> read_file_objects(Document& document, std::vector<Body> bodies, const Models& models) {
  World world{.bodies = std::move(bodies), .models = models};
  read_objects(document, world_file::top_table(document), world);
  std::vector<Object> objects;
  for (const auto& [id, object] : world.objects.all()) objects.push_back(object);
  return objects;
}

World open_world(const std::string& file_or_preset, Simd simd, const Encoding& encoding) {
  if (is_preset_name(file_or_preset)) {
    std::istringstream text{std::string(preset_text(file_or_preset))};
    return read_world(text, file_or_preset, simd);
  }
  std::ifstream stream = open_input(path_from_utf8(file_or_preset));
  return read_world(stream, file_or_preset, simd, read_model_file, encoding);
}

}  // namespace stillpoint::engine
