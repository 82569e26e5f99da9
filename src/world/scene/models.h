#pragma once

#include <map>

#include "formats/gltf/gltf.h"
#include "world/scene/object.h"

namespace stillpoint::engine {

/// The model files of one world, each read once.
class Models {
 public:
  Models() = default;
  /// Paths are relative to `folder`.
  Models(std::filesystem::path folder, ReadFile read_file)
      : folder_(std::move(folder)), read_file_(std::move(read_file)) {}

  /// Throws for a file that is missing or invalid, and for a scale past its limits.
  ObjectAppearance appearance_of(const std::string& path, double scale);

  [[nodiscard]] std::filesystem::path file_of(const std::string& path) const { return file_in(folder_, path); }
  [[nodiscard]] const ReadFile& reader() const { return read_file_; }

  /// All that have been read, with those that they name.
  [[nodiscard]] const std::vector<std::filesystem::path>& files() const { return files_; }
  /// One message for each model that has been read without some part of its file.
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  std::filesystem::path folder_;
  ReadFile read_file_ = read_model_file;
  std::map<std::filesystem::path, std::shared_ptr<const Model>> models_;
  std::vector<std::filesystem::path> files_;
  std::vector<std::string> warnings_;
};

/// Throws for a scale past its limits.
ObjectAppearance scaled_look(const std::string& path, const std::shared_ptr<const Model>& model, double scale);

/// Makes an object the box around its model. Its position, which was the model's origin, becomes that box's center.
void fit_to_model(Object& object);

}  // namespace stillpoint::engine
