#pragma once

#include "protocol/model_files.h"
#include "server/keeper.h"
#include "world/models.h"

namespace stillpoint::engine::server {

/// The files that clients fetch, by their hashes: the world file, and models. Of a model, only its bounds stay in
/// memory.
class Library {
 public:
  Library(Keeper& keeper, Models& models);

  /// Gives its hash.
  std::string add_file(std::string_view bytes);
  /// None if there is no such file, or it is not saved yet.
  std::optional<std::string> part(const std::string& hash, std::uint32_t index);

  [[nodiscard]] bool has_model(const std::string& hash) const { return shelf_.contains(hash); }
  void add_model(const std::string& hash, const protocol::PackedModel& packed, const std::string& owner);
  /// Of a row of the saved world.
  void restore_model(const std::string& hash, std::string_view bytes);
  void remove_model(const std::string& hash);
  [[nodiscard]] std::uint64_t bytes_of(const std::string& owner) const;

  /// Takes in a model that the world file or the game has read from a file, if it is new. Empty for no model.
  std::string hash_of(const Look& look);
  /// By its hash, or by the path that the world file has for it. It opens no file.
  [[nodiscard]] Look look_of(const std::string& name, double scale) const;

 private:
  struct Entry {
    std::shared_ptr<const Model> bounds;
    std::uint64_t bytes = 0;
    std::string owner;
  };
  void shelve(const std::string& hash, const glm::vec3& low, const glm::vec3& high, std::uint64_t bytes,
              const std::string& owner);

  Keeper& keeper_;
  Models& models_;
  std::map<std::string, Entry> shelf_;
  std::map<std::string, std::string> hashes_;  ///< By path.
};

}  // namespace stillpoint::engine::server
