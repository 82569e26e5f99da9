#include "net/storage/file_objects.h"

#include <set>
#include <sstream>

#include <fmt/format.h>

#include "base/random.h"
#include "net/protocol/codec.h"
#include "net/storage/toml_tables.h"
#include "world/scene/field_numbers.h"

namespace stillpoint::engine::store {
namespace {

/// The groups of an entry's keys. Saved worlds hold their digests in this order, so it never changes.
enum EntryPart : std::uint8_t {
  name_part,
  place_part,
  attitude_part,
  solid_part,
  friction_part,
  restitution_part,
  rolling_part,
  data_part,
  color_part,
  secret_part,
  tag_part,
  part_count
};
using PartDigests = std::array<std::uint64_t, part_count>;

constexpr std::uint32_t part_bit(int part) { return std::uint32_t{1} << part; }
constexpr std::uint32_t every_part = part_bit(part_count) - 1;
constexpr std::uint32_t motion_parts = part_bit(place_part) | part_bit(attitude_part);
constexpr std::size_t id_digits = 32;

EntryPart part_of(std::string_view key) {
  static const std::map<std::string_view, EntryPart> parts{{"name", name_part},
                                                           {"at", place_part},
                                                           {"position", place_part},
                                                           {"above", place_part},
                                                           {"body", place_part},
                                                           {"heading", attitude_part},
                                                           {"pitch", attitude_part},
                                                           {"roll", attitude_part},
                                                           {"velocity", attitude_part},
                                                           {"angular_velocity", attitude_part},
                                                           {"friction", friction_part},
                                                           {"restitution", restitution_part},
                                                           {"data", data_part},
                                                           {"rolling_resistance", rolling_part},
                                                           {"color", color_part},
                                                           {"parent", place_part},
                                                           {"orbit", place_part},
                                                           {"secret", secret_part},
                                                           {"tag", tag_part}};
  const auto found = parts.find(key);
  return found == parts.end() ? solid_part : found->second;
}

/// How a value is written makes no difference: 2 and 2.0 give one digest.
void add_value(Hasher& digest, const toml::node& node) {
  if (const toml::array* const list = node.as_array()) {
    for (const toml::node& element : *list) add_value(digest, element);
  } else if (const toml::table* const table = node.as_table()) {
    for (const auto& [key, value] : *table) add_value(digest.add_text(key.str()), value);
  } else if (node.is_boolean()) {
    digest.add_bits(node.value_or(false) ? 1 : 0);
  } else if (node.is_number()) {
    digest.add_number(node.value_or(0.0));
  } else {
    digest.add_text(node.value_or(std::string_view()));
  }
}

/// Returns a digest of each group of an entry's keys. A model counts by its contents, so that a new file under the old
/// name is a change.
PartDigests digests_of(const toml::table& entry, const AssetStore& assets, std::span<const Joint> joints = {}) {
  std::array<Hasher, part_count> digests;
  for (const auto& [key, node] : entry) {
    Hasher& digest = digests.at(part_of(key.str())).add_text(key.str());
    if (key.str() == "model") {
      digest.add_text(assets.hash_of_path(node.value_or(std::string())));
    } else {
      add_value(digest, node);
    }
  }
  for (const Joint& joint : joints) {
    for (const double number : numbers_of(joint.settings))
      digests[solid_part].add_number(std::isnan(number) ? HUGE_VAL : std::round(number * 1e3));
  }
  PartDigests values{};
  std::ranges::transform(digests, values.begin(), [](const Hasher& digest) { return digest.value(); });
  return values;
}

/// Returns a digest of what a player or a game can change in an object. It leaves out the name, which may be a default,
/// and whatever the physics changes.
std::uint64_t digest_of(AssetStore& assets, const Object& object) {
  wire::Thing message = assets.encode(object);
  message.clear_id();
  message.clear_name();
  message.mutable_pose()->clear_rotation();
  if (object.mobility != Mobility::fixed) message.clear_pose();
  message.clear_assembly();
  return Hasher().add_text(message.SerializeAsString()).value();
}

/// A row of the table `seeds`.
struct SeedRow {
  std::string key;
  ObjectId id;
  std::string record;  ///< The `SavedSeed` as it is stored. Empty in a row that has only the id.
  PartDigests parts{};
  bool parts_known = true;   ///< If false, only the digest of the name is known.
  std::uint64_t object = 0;  ///< The digest of the object that the entry described.
  bool unlisted = false;
  bool paired = false;
};

/// An `[[object]]` entry of the world file, and the row that it has been paired with.
struct FileEntry {
  Object object;
  PartDigests parts{};
  bool named = false;
  SeedRow* row = nullptr;
};

class FileComparison {
 public:
  FileComparison(const OpenedWorld& local, bool same_file, world_file::Document& document, std::vector<Object> objects)
      : local_(local), same_file_(same_file) {
    entries_.reserve(objects.size());
    for_each_table(document, document.root(), "object", [&](const toml::table& table) {
      Object& object = objects.at(entries_.size());
      // This also lets requests name the file's models by their paths.
      local.assets.hash_of(object.appearance);
      const PartDigests parts = digests_of(table, local.assets, object.joints);
      entries_.push_back({std::move(object), parts, table.contains("name")});
    });
    read_rows();
  }

  std::vector<SeedChange> run() && {
    pair_entries();
    resolve_references();
    for (FileEntry& entry : entries_) entry.row == nullptr ? add(entry) : change(entry, *entry.row);
    for (const SeedRow& row : rows_) {
      if (!row.paired) unlist(row);
    }
    return std::move(seeds_);
  }

 private:
  void read_rows() {
    local_.storage.store().read_all(Table::seeds, [&](std::string_view key, std::string_view value) {
      keys_.emplace(key);
      SeedRow& row = rows_.emplace_back(SeedRow{std::string(key), protocol::decode_id(value.substr(0, id_digits)),
                                                std::string(value.substr(id_digits))});
      const auto saved = protocol::parsed<wire::SavedSeed>(row.record);
      // A row that is older than the keys `secret` and `tag` has no digests for them.
      row.parts[secret_part] = row.parts[tag_part] = Hasher().value();
      std::copy_n(saved.parts().begin(), std::min<int>(saved.parts_size(), part_count), row.parts.begin());
      row.parts_known = saved.parts_size() >= secret_part;
      row.object = saved.object();
      row.unlisted = saved.unlisted();
    });
    std::ranges::sort(rows_, {}, &SeedRow::id);
    if (std::ranges::any_of(rows_, [](const SeedRow& row) { return row.record.empty(); })) complete_bare_rows();
  }

  /// A row that has only an id was keyed by its entry's name or place in the file. The saved world then has the text of
  /// the file that it was last served from, which says what that entry was.
  void complete_bare_rows() {
    Store& store = local_.storage.store();
    const std::string hash = store.read(Table::facts, "world_file").value_or("");
    std::stringstream text;
    for (int index = 0; const auto part = store.read(Table::parts, fmt::format("{}/{}", hash, index)); ++index)
      text << *part;
    world_file::Document document(text, "the saved world's copy of its world file");
    std::map<std::string, PartDigests> former;
    std::map<std::string, int> counts;
    for_each_table(document, document.root(), "object", [&](const toml::table& table) {
      const std::string name = table["name"].value_or(fmt::format("object{}", former.size() + 1));
      former[fmt::format("{}/{}", name, ++counts[name])] = digests_of(table, local_.assets);
    });
    for (SeedRow& row : rows_) {
      if (!row.record.empty()) continue;
      const auto found = former.find(row.key);
      row.parts_known = found != former.end();
      row.unlisted = !row.parts_known;
      const toml::table name_alone{{"name", row.key.substr(0, row.key.rfind('/'))}};
      row.parts = row.parts_known ? found->second : digests_of(name_alone, local_.assets);
    }
  }

  [[nodiscard]] const Object* object_of(const SeedRow& row) const { return local_.world.objects.find(row.id); }

  /// Pairs the remaining entries with the remaining rows that agree in `parts` and that `allows`, oldest first.
  template <class Allows>
  void pair_by(std::uint32_t parts, const Allows& allows) {
    const auto signature = [&](const PartDigests& digests) {
      Hasher digest;
      for (int part = 0; part < part_count; ++part)
        digest.add_bits((parts & part_bit(part)) != 0 ? digests.at(part) : 0);
      return digest.value();
    };
    std::multimap<std::uint64_t, SeedRow*> candidates;
    for (SeedRow& row : rows_) {
      if (!row.paired && allows(row)) candidates.emplace(signature(row.parts), &row);
    }
    for (FileEntry& entry : entries_) {
      if (entry.row != nullptr || candidates.empty() || (parts == part_bit(name_part) && !entry.named)) continue;
      const auto found = candidates.lower_bound(signature(entry.parts));
      if (found == candidates.end() || found->first != signature(entry.parts)) continue;
      entry.row = candidates.extract(found).mapped();
      entry.row->paired = true;
    }
  }

  /// The surest matches go first. A weak match with an object that is gone would keep a new entry from appearing.
  void pair_entries() {
    std::map<std::uint64_t, int> name_counts;
    for (const FileEntry& entry : entries_) ++name_counts[entry.parts[name_part]];
    const auto is_listed = [](const SeedRow& row) { return !row.unlisted; };
    const auto is_alive = [&](const SeedRow& row) { return !row.unlisted && object_of(row) != nullptr; };
    pair_by(every_part, is_listed);
    pair_by(every_part, [](const SeedRow& row) { return row.parts_known; });
    pair_by(part_bit(name_part) | part_bit(place_part), is_listed);
    pair_by(every_part & ~motion_parts, is_alive);
    pair_by(part_bit(name_part),
            [&](const SeedRow& row) { return object_of(row) != nullptr || name_counts[row.parts[name_part]] == 1; });
    pair_by(every_part & ~part_bit(name_part), is_alive);
  }

  /// Gives the entries that others refer to the ids that they have, or will have, in the saved world. A new one gets an
  /// id from its contents, which every node of a cluster derives alike.
  void resolve_references() {
    std::map<ObjectId, ObjectId> ids;
    const auto for_each_reference = [&](const auto& visit) {
      for (FileEntry& entry : entries_) {
        if (entry.object.parent.id) visit(entry.object.parent.id);
        for (Joint& joint : entry.object.joints) visit(joint.first);
      }
    };
    for_each_reference([&](const ObjectId& id) { ids[id] = {}; });
    for (FileEntry& entry : entries_) {
      const auto found = ids.find(entry.object.id);
      Hasher issuer;
      for (const std::uint64_t part : entry.parts) issuer.add_bits(part);
      const ObjectId fresh{issuer.value() | ObjectId::first_issuer, entry.object.id.serial};
      entry.object.id = found == ids.end() ? ObjectId{} : found->second = entry.row != nullptr ? entry.row->id : fresh;
    }
    for_each_reference([&](ObjectId& id) { id = ids.at(id); });
  }

  static std::string record_of(std::span<const std::uint64_t> parts, std::uint64_t object, bool unlisted) {
    wire::SavedSeed saved;
    saved.mutable_parts()->Add(parts.begin(), parts.end());
    saved.set_object(object);
    saved.set_unlisted(unlisted);
    return saved.SerializeAsString();
  }

  void save(const SeedRow& row, const std::string& record) const {
    if (record != row.record) local_.storage.put(Table::seeds, row.key, text_of(row.id) + record);
  }

  /// Keys are chosen in the same way by each node of a cluster, so an entry is added once however many start together.
  void add(FileEntry& entry) {
    std::string& name = entry.object.name;
    // A default name counts the entry's place in the file, where an object that was added earlier may have stood.
    while (!entry.named && keys_.contains(name + "/1"))
      name = fmt::format("object{}", entries_.size() + ++spare_names_);
    std::string key;
    do {
      key = fmt::format("{}/{}", name, ++last_numbers_[name]);
    } while (keys_.contains(key));
    const std::uint32_t parts = entry.object.id ? every_part : 0;
    std::string record = record_of(entry.parts, digest_of(local_.assets, entry.object), false);
    seeds_.push_back({SeedChange::Kind::add, std::move(key), std::move(record), std::move(entry.object), parts});
  }

  void change(FileEntry& entry, const SeedRow& row) {
    std::uint32_t parts = 0;
    for (int part = 0; part < part_count && row.parts_known; ++part)
      parts |= entry.parts.at(part) != row.parts.at(part) ? part_bit(part) : 0;
    // With a new ground, an entry that has not changed describes an object at another height.
    const std::uint64_t object = parts == 0 && row.object != 0 ? row.object : digest_of(local_.assets, entry.object);
    std::string record = record_of(entry.parts, object, false);
    if (parts == 0) return save(row, record);
    if (object_of(row) == nullptr) {
      local_.report(true, "file_object_skipped", entry.object.name, row.id,
                    "its entry has changed, but it was removed in play: give the entry a new name to add it again");
      return save(row, record);
    }
    local_.report(false, "file_object_changed", entry.object.name, row.id, "its entry has changed");
    entry.object.id = row.id;
    seeds_.push_back({SeedChange::Kind::change, row.key, std::move(record), std::move(entry.object), parts});
  }

  /// The row of an object that stays, or that was removed in play, is kept in case its entry comes back.
  void unlist(const SeedRow& row) {
    if (const Object* const object = row.unlisted ? nullptr : object_of(row)) {
      if (same_file_ && digest_of(local_.assets, *object) == row.object) {
        local_.report(false, "file_object_removed", object->name, row.id, "its entry has left the world file");
        seeds_.push_back({SeedChange::Kind::remove, row.key, {}, {.id = row.id}});
        return;
      }
      local_.report(true, "file_object_kept", object->name, row.id,
                    "the world file has no entry for it, but it may still be wanted: if not, delete it by its id");
    }
    save(row, record_of(std::span(row.parts).first(row.parts_known ? part_count : 1), row.object, true));
  }

  const OpenedWorld& local_;
  bool same_file_;
  std::vector<FileEntry> entries_;
  std::vector<SeedRow> rows_;
  std::set<std::string, std::less<>> keys_;
  std::map<std::string, int> last_numbers_;
  std::size_t spare_names_ = 0;
  std::vector<SeedChange> seeds_;
};

}  // namespace

std::vector<SeedChange> compare_file_objects(const OpenedWorld& local, bool same_file, world_file::Document& document,
                                             std::vector<Object> objects) {
  return FileComparison(local, same_file, document, std::move(objects)).run();
}

Object with_file_changes(Object saved, const Object& listed, std::uint32_t parts) {
  const auto has = [&](EntryPart part) { return (parts & part_bit(part)) != 0; };
  if (has(name_part)) saved.name = listed.name;
  if (has(friction_part)) saved.material.friction = listed.material.friction;
  if (has(restitution_part)) saved.material.restitution = listed.material.restitution;
  if (has(rolling_part)) saved.material.rolling_resistance = listed.material.rolling_resistance;
  if (has(data_part)) saved.data = listed.data;
  if (has(secret_part)) saved.secret = listed.secret;
  if (has(tag_part)) saved.tag = listed.tag;
  if (has(color_part)) saved.appearance.color = listed.appearance.color;
  // A model's origin stays where it is, though the center of the box around it may not.
  const auto keep_origin = [&](const glm::dvec3& origin) {
    saved.motion.position = saved.motion.position + saved.motion.rotation * (origin - saved.appearance.origin);
  };
  if (has(solid_part)) {
    const auto solid = [](auto& object) {
      return std::tie(object.shape, object.mobility, object.mass, object.walker_settings, object.filter,
                      object.center_of_mass, object.drag, object.interior, object.gravity, object.vehicle, object.fuel,
                      object.joints, object.lights);
    };
    solid(saved) = solid(listed);
    const ObjectAppearance before = std::exchange(saved.appearance, listed.appearance);
    saved.appearance.color = before.color;
    keep_origin(before.origin);
  }
  if ((parts & motion_parts) != 0) {
    std::tie(saved.frame, saved.motion, saved.control, saved.parent) =
        std::tie(listed.frame, listed.motion, listed.control, listed.parent);
    keep_origin(listed.appearance.origin);
  }
  if (saved.mobility == Mobility::fixed) saved.motion = {saved.motion.position, saved.motion.rotation};
  return saved;
}

}  // namespace stillpoint::engine::store
