#include "net/server/library.h"

#include <fmt/format.h>

#include "net/protocol/codec.h"
#include "net/server/counts.h"
#include "net/transport/crypto.h"
#include "stillpoint/error.h"

namespace stillpoint::engine::server {
namespace {

using store::Table;

std::string part_key(const std::string& hash, std::size_t index) { return fmt::format("{}/{}", hash, index); }

void put_parts(Storage& storage, const std::string& hash, std::string_view bytes) {
  for (std::size_t index = 0; index <= bytes.size() / protocol::part_bytes; ++index)
    storage.put(Table::parts, part_key(hash, index),
                std::string(bytes.substr(index * protocol::part_bytes, protocol::part_bytes)));
}

}  // namespace

Library::Library(Storage& storage, Models& models) : storage_(storage), models_(models) {}

void Library::restore_model(const std::string& hash, std::string_view bytes) {
  wire::SavedModel saved;
  protocol::parse(bytes, saved);
  if (saved.low_size() != 3 || saved.high_size() != 3) throw Error("a saved model has no bounds: restore a backup");
  shelve(hash, {saved.low(0), saved.low(1), saved.low(2)}, {saved.high(0), saved.high(1), saved.high(2)}, saved.bytes(),
         saved.owner());
}

void Library::shelve(const std::string& hash, const glm::vec3& low, const glm::vec3& high, std::uint64_t bytes,
                     const std::string& owner) {
  shelf_[hash] = {std::make_shared<Model>(Model{.low = low, .high = high}), bytes, owner};
}

std::string Library::add_file(std::string_view bytes) {
  std::string hash = net::sha256(bytes);
  files_.try_emplace(hash, bytes);
  return hash;
}

std::optional<std::string> Library::part(const std::string& hash, std::uint32_t index) {
  // An older saved world also has the parts of whole world files, which no client may fetch.
  if (has_model(hash)) return storage_.store().read(Table::parts, part_key(hash, index));
  const auto file = files_.find(hash);
  if (file == files_.end() || index > file->second.size() / protocol::part_bytes) return std::nullopt;
  return file->second.substr(index * protocol::part_bytes, protocol::part_bytes);
}

void Library::add_model(const std::string& hash, const protocol::PackedModel& packed, const std::string& owner) {
  wire::SavedModel saved;
  for (int axis = 0; axis < 3; ++axis) {
    saved.add_low(packed.low[axis]);
    saved.add_high(packed.high[axis]);
  }
  saved.set_bytes(packed.bytes.size());
  saved.set_owner(owner);
  storage_.put(Table::models, hash, saved.SerializeAsString());
  put_parts(storage_, hash, packed.bytes);
  shelve(hash, packed.low, packed.high, packed.bytes.size(), owner);
}

void Library::remove_model(const std::string& hash) {
  if (!has_model(hash)) return;
  for (std::size_t index = 0; index <= shelf_.at(hash).bytes / protocol::part_bytes; ++index)
    storage_.put(Table::parts, part_key(hash, index), std::nullopt);
  storage_.put(Table::models, hash, std::nullopt);
  shelf_.erase(hash);
}

void Library::reinstate_model(const std::string& hash) {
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

void Library::count_use(const ObjectAppearance& look, int step) {
  if (!look.path.empty()) add_to_count(uses_, look.path, step);
}

bool Library::is_in_use(const std::string& hash) const {
  return uses_.contains(hash) || std::ranges::any_of(hashes_, [&](const auto& named) { return named.second == hash; });
}

std::uint64_t Library::bytes_of(const std::string& owner) const {
  std::uint64_t sum = 0;
  // However small, each takes a part's worth of the quota, so that there are few.
  for (const auto& [hash, entry] : shelf_)
    sum += entry.owner == owner ? std::max<std::uint64_t>(entry.bytes, protocol::part_bytes) : 0;
  return sum;
}

std::string Library::hash_of(const ObjectAppearance& look) {
  if (!look.model || net::is_sha256(look.path)) return look.path;
  const auto [found, is_new] = hashes_.try_emplace(look.path);
  if (!is_new) return found->second;
  try {
    const protocol::PackedModel packed = protocol::pack_model(models_.file_of(look.path), models_.reader());
    found->second = net::sha256(packed.bytes);
    if (!has_model(found->second)) add_model(found->second, packed, "");
  } catch (const Error&) {
    // The file has gone since it was read. Its objects show as their solids.
    found->second.clear();
  }
  return found->second;
}

std::string Library::hash_of_path(const std::string& path) const {
  const auto named = hashes_.find(path);
  return named == hashes_.end() ? path : named->second;
}

ObjectAppearance Library::appearance_of(const std::string& name, double scale) const {
  const auto found = shelf_.find(hash_of_path(name));
  if (found == shelf_.end())
    throw Error(
        fmt::format("the server has no model '{}': upload it to /api/v1/models, and give the hash that comes back",
                    name.substr(0, 256)));
  return scaled_appearance(found->first, found->second.bounds, scale);
}

}  // namespace stillpoint::engine::server
