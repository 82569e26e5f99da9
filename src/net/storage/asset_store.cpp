#include "net/storage/asset_store.h"

#include <fmt/format.h>

#include "base/errors.h"
#include "base/spelling.h"
#include "net/storage/counts.h"
#include "net/transport/crypto.h"

namespace stillpoint::engine::store {
namespace {

std::string part_key(const std::string& hash, std::size_t index) { return fmt::format("{}/{}", hash, index); }

}  // namespace

void AssetStore::restore_model(const std::string& hash, std::string_view bytes) {
  const auto saved = protocol::parsed<wire::SavedModel>(bytes);
  if (saved.low_size() != 3 || saved.high_size() != 3) throw Error("a saved model has no bounds: restore a backup");
  const Model bounds{.low = {saved.low(0), saved.low(1), saved.low(2)},
                     .high = {saved.high(0), saved.high(1), saved.high(2)}};
  entries_[hash] = {std::make_shared<Model>(bounds), saved.bytes(), saved.owner()};
}

std::string AssetStore::add_file(std::string_view bytes) {
  std::string hash = net::sha256(bytes);
  files_.try_emplace(hash, bytes);
  return hash;
}

std::optional<std::string> AssetStore::part(const std::string& hash, std::uint32_t index) {
  // An older saved world also has the parts of whole world files, which no client may fetch.
  if (has_model(hash)) return storage_.store().read(Table::parts, part_key(hash, index));
  const auto file = files_.find(hash);
  if (file == files_.end() || index > file->second.size() / protocol::part_bytes) return std::nullopt;
  return file->second.substr(index * protocol::part_bytes, protocol::part_bytes);
}

void AssetStore::add_model(const std::string& hash, const protocol::PackedModel& packed, const std::string& owner) {
  wire::SavedModel saved;
  for (int axis = 0; axis < 3; ++axis) {
    saved.add_low(packed.low[axis]);
    saved.add_high(packed.high[axis]);
  }
  saved.set_bytes(packed.bytes.size());
  saved.set_owner(owner);
  storage_.put(Table::models, hash, saved.SerializeAsString());
  for (std::size_t index = 0; index <= packed.bytes.size() / protocol::part_bytes; ++index)
    storage_.put(Table::parts, part_key(hash, index),
                 packed.bytes.substr(index * protocol::part_bytes, protocol::part_bytes));
  entries_[hash] = {std::make_shared<Model>(Model{.low = packed.low, .high = packed.high}), packed.bytes.size(), owner};
}

void AssetStore::remove_model(const std::string& hash) {
  if (!has_model(hash)) return;
  for (std::size_t index = 0; index <= entries_.at(hash).bytes / protocol::part_bytes; ++index)
    storage_.put(Table::parts, part_key(hash, index), std::nullopt);
  storage_.put(Table::models, hash, std::nullopt);
  entries_.erase(hash);
}

void AssetStore::reinstate_model(const std::string& hash) {
  const std::optional<std::string> row = storage_.store().read(Table::models, hash);
  if (!row) return;
  restore_model(hash, *row);
  storage_.put(Table::models, hash, row);
  for (std::uint32_t index = 0;; ++index) {
    std::optional<std::string> bytes = part(hash, index);
    if (!bytes) return;
    storage_.put(Table::parts, part_key(hash, index), std::move(bytes));
  }
}

void AssetStore::count_use(const ObjectAppearance& look, int step) {
  if (!look.path.empty()) add_to_count(uses_, look.path, step);
}

bool AssetStore::is_in_use(const std::string& hash) const {
  return uses_.contains(hash) || std::ranges::any_of(hashes_, [&](const auto& named) { return named.second == hash; });
}

std::uint64_t AssetStore::bytes_of(const std::string& owner) const {
  std::uint64_t sum = 0;
  // A model counts as at least one part, which limits the number of models too.
  for (const auto& [hash, entry] : entries_)
    sum += entry.owner == owner ? std::max<std::uint64_t>(entry.bytes, protocol::part_bytes) : 0;
  return sum;
}

std::string AssetStore::hash_of(const ObjectAppearance& look) {
  if (!look.model || net::is_sha256(look.path)) return look.path;
  const auto [found, is_new] = hashes_.try_emplace(look.path);
  if (!is_new) return found->second;
  try {
    const protocol::PackedModel packed = protocol::pack_model(models_.file_of(look.path), models_.reader());
    found->second = net::sha256(packed.bytes);
    if (!has_model(found->second)) add_model(found->second, packed, "");
  } catch (const Error&) {
    // The file has disappeared since it was read. Its objects are drawn as their collision shapes.
    found->second.clear();
  }
  return found->second;
}

wire::Thing AssetStore::encode(const Object& object) {
  wire::Thing message;
  protocol::encode(object, hash_of(object.appearance), message);
  if (!object.secret.empty()) message.set_secret(object.secret);
  // A vehicle must not drive off by itself when it is loaded.
  if (object.network.driver) {
    const std::array<double, 8> parked{0.0, 0.0, 0.0, 0.0, 1.0};
    message.mutable_assembly()->mutable_inputs()->Assign(parked.begin(), parked.end());
  }
  return message;
}

std::shared_ptr<const Model> AssetStore::decoded(const std::string& hash) {
  Entry& entry = entries_.at(hash);
  if (std::shared_ptr<const Model> known = entry.decoded.lock()) return known;
  std::shared_ptr<const Model> model;
  try {
    // A model of the world file may not have been saved yet.
    const auto named = std::ranges::find(hashes_, hash, &decltype(hashes_)::value_type::second);
    std::string bytes;
    for (std::uint32_t index = 0; named == hashes_.end() && index <= entry.bytes / protocol::part_bytes; ++index)
      bytes += part(hash, index).value_or("");
    model = named != hashes_.end() ? models_.appearance_of(named->first, 1e-6).model
                                   : std::make_shared<Model>(protocol::unpack_model(bytes));
  } catch (const Error&) {
    return entry.bounds;
  }
  entry.decoded = model;
  return model;
}

void AssetStore::load_triangles(Object& object) {
  const bool is_of_model =
      (object.shape.form == Form::mesh || object.shape.form == Form::hull) && !object.shape.geometry;
  if (is_of_model && has_model(object.appearance.path)) object.appearance.model = decoded(object.appearance.path);
}

std::string AssetStore::hash_of_path(const std::string& path) const {
  const auto named = hashes_.find(path);
  return named == hashes_.end() ? path : named->second;
}

ObjectAppearance AssetStore::appearance_of(const std::string& name, double scale) const {
  const auto found = entries_.find(hash_of_path(name));
  if (found == entries_.end())
    throw_error("the server has no model '{}': upload it to /api/v1/models, and give the hash that comes back",
                shortened(name, 256));
  return scaled_appearance(found->first, found->second.bounds, scale);
}

}  // namespace stillpoint::engine::store
