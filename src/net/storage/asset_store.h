#pragma once

#include "net/protocol/codec.h"
#include "net/protocol/model_files.h"
#include "net/storage/store.h"
#include "world/scene/models.h"

namespace stillpoint::engine::store {

/// The files that clients fetch by SHA-256 hash: the world file, its pictures, the summaries of elevation files, and
/// models.
///
/// A model's bytes stay in the saved world, and only its bounding box is kept in memory, unless an object collides as
/// its triangles. Each change of the models is passed to the `RowWriter`, except where a function says otherwise.
class AssetStore {
 public:
  struct Entry {
    std::shared_ptr<const Model> bounds;  ///< A model that has a bounding box and no meshes.
    std::uint64_t bytes = 0;
    std::string owner;
    std::weak_ptr<const Model> decoded{};
  };

  AssetStore(RowWriter& storage, Models& models) : storage_(storage), models_(models) {}

  /// Offers a file for as long as the server runs, without saving it. Returns its hash.
  std::string add_file(std::string_view bytes);
  /// Returns one part of a file, or nothing if there is no such part or it has not been saved yet.
  std::optional<std::string> part(const std::string& hash, std::uint32_t index);

  [[nodiscard]] bool has_model(const std::string& hash) const { return entries_.contains(hash); }
  void add_model(const std::string& hash, const protocol::PackedModel& packed, const std::string& owner);
  /// Registers a model from its row of the saved world, without writing anything.
  void restore_model(const std::string& hash, std::string_view bytes);
  /// Deletes a model here and in the saved world.
  void remove_model(const std::string& hash);
  /// Undoes a `remove_model` that could not be saved, from what the saved world still has.
  void reinstate_model(const std::string& hash);
  /// Unregisters a model that another server has deleted, without writing anything.
  void forget_model(const std::string& hash) { entries_.erase(hash); }
  [[nodiscard]] const std::map<std::string, Entry>& models() const { return entries_; }
  /// Counts the objects that use a model, as each is added (1) or removed (-1).
  void count_use(const ObjectAppearance& look, int step);
  /// Whether an object, the world file or the game refers to the model.
  [[nodiscard]] bool is_in_use(const std::string& hash) const;
  /// Returns the bytes that count against an account's quota of models.
  [[nodiscard]] std::uint64_t bytes_of(const std::string& owner) const;

  /// Returns the hash of an object's model, or an empty string if it has none. A model that the world file or the game
  /// has read from a file is added to the store when it is first seen.
  std::string hash_of(const ObjectAppearance& look);
  /// Returns the hash of the model that `hash_of` has added under this path, or else the path itself.
  [[nodiscard]] std::string hash_of_path(const std::string& path) const;
  /// Returns the hashes of the models that were read from files, by their paths.
  [[nodiscard]] const std::map<std::string, std::string>& paths() const { return hashes_; }
  /// Looks a model up by its hash, or by its path in the world file, and throws an `Error` if there is none. It never
  /// opens a file, so `name` may come from a client.
  [[nodiscard]] ObjectAppearance appearance_of(const std::string& name, double scale) const;
  /// Replaces an object's model, which has only bounds, with the whole model if the object's shape comes from that.
  void load_triangles(Object& object);
  /// Returns the whole of a model, or its bounds if its bytes cannot be read.
  std::shared_ptr<const Model> decoded(const std::string& hash);
  /// Returns an object as a message that names its model by hash, which is the form that is saved. It has
  /// the secret, so it must never go to a client.
  wire::Thing encode(const Object& object);

 private:
  RowWriter& storage_;
  Models& models_;
  std::map<std::string, std::string> files_;
  std::map<std::string, Entry> entries_;
  std::map<std::string, int> uses_;  ///< The number of objects that use each model, by `ObjectAppearance::path`.
  std::map<std::string, std::string> hashes_;  ///< The hashes of the models that were read from files, by path.
};

}  // namespace stillpoint::engine::store
