#pragma once

#include "net/protocol/model_files.h"
#include "net/server/storage.h"
#include "world/scene/models.h"

namespace stillpoint::engine::server {

/// The files that clients fetch, by their hashes: the world file, elevation summaries, and models. Of a model, only its
/// bounds stay in memory.
class Library {
 public:
  struct Entry {
    std::shared_ptr<const Model> bounds;
    std::uint64_t bytes = 0;
    std::string owner;
  };

  Library(Storage& storage, Models& models);

  /// Offers a file for as long as the server runs, without saving it. Returns its hash.
  std::string add_file(std::string_view bytes);
  /// None if there is no such file, or it is not saved yet.
  std::optional<std::string> part(const std::string& hash, std::uint32_t index);

  [[nodiscard]] bool has_model(const std::string& hash) const { return shelf_.contains(hash); }
  void add_model(const std::string& hash, const protocol::PackedModel& packed, const std::string& owner);
  /// Of a row of the saved world.
  void restore_model(const std::string& hash, std::string_view bytes);
  /// Deletes a model here and in the saved world.
  void remove_model(const std::string& hash);
  /// Undoes a `remove_model` that could not be saved, from what the saved world still has.
  void reinstate_model(const std::string& hash);
  /// For a model that another server has deleted.
  void forget_model(const std::string& hash) { shelf_.erase(hash); }
  [[nodiscard]] const std::map<std::string, Entry>& models() const { return shelf_; }
  /// Counts the objects that use a model, as each is added (1) or removed (-1).
  void count_use(const ObjectAppearance& look, int step);
  /// Whether an object, the world file or the game refers to the model.
  [[nodiscard]] bool is_in_use(const std::string& hash) const;
  [[nodiscard]] std::uint64_t bytes_of(const std::string& owner) const;

  /// Takes in a model that the world file or the game has read from a file, if it is new. Empty for no model.
  std::string hash_of(const ObjectAppearance& look);
  /// The hash of a model that `hash_of` has taken in under this path, or else the path itself.
  [[nodiscard]] std::string hash_of_path(const std::string& path) const;
  /// By its hash, or by the path that the world file has for it. It opens no file.
  [[nodiscard]] ObjectAppearance appearance_of(const std::string& name, double scale) const;

 private:
  void shelve(const std::string& hash, const glm::vec3& low, const glm::vec3& high, std::uint64_t bytes,
              const std::string& owner);

  Storage& storage_;
  Models& models_;
  std::map<std::string, std::string> files_;
  std::map<std::string, Entry> shelf_;
  std::map<std::string, int> uses_;            ///< By the path that the objects have.
  std::map<std::string, std::string> hashes_;  ///< By path.
};

}  // namespace stillpoint::engine::server
