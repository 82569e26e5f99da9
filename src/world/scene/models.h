#pragma once

#include <map>

#include "formats/gltf/gltf.h"
#include "world/scene/object.h"

namespace stillpoint::engine {

/// Loads and caches the model files of one world. It is not thread-safe.
class Models {
 public:
  Models() = default;
  /// Paths are relative to `folder`.
  Models(std::filesystem::path folder, ReadFile read_file)
      : folder_(std::move(folder)), read_file_(std::move(read_file)) {}

  /// Returns an appearance with the model at `path`, which is read unless it is cached. Throws if the file is missing
  /// or invalid, or if the scale is out of range.
  ObjectAppearance appearance_of(const std::string& path, double scale);

  /// Returns the model at `path`, in the same way.
  std::shared_ptr<const Model> model_of(const std::string& path);
  /// Makes `path` stand for a model that has no file, for as long as the world exists.
  void keep(const std::string& path, std::shared_ptr<const Model> model) { kept_[path] = std::move(model); }
  /// Reads a file, and lists it among `files`.
  std::string read(const std::filesystem::path& file);

  [[nodiscard]] std::filesystem::path file_of(const std::string& path) const { return file_in(folder_, path); }
  [[nodiscard]] const ReadFile& reader() const { return read_file_; }

  /// Returns every file that has been read, including the buffers and images that models refer to.
  [[nodiscard]] const std::vector<std::filesystem::path>& files() const { return files_; }
  /// Returns one message for each model that was loaded without some part of its file.
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  std::filesystem::path folder_;
  ReadFile read_file_ = read_model_file;
  std::map<std::filesystem::path, std::shared_ptr<const Model>> models_;
  std::map<std::string, std::shared_ptr<const Model>> kept_;
  std::vector<std::filesystem::path> files_;
  std::vector<std::string> warnings_;
};

/// Returns an appearance with a model that is already loaded. Throws if the scale or the scaled size is out of range.
ObjectAppearance scaled_appearance(const std::string& path, const std::shared_ptr<const Model>& model, double scale);

/// Returns the form that an object takes from its model if it names none: a mesh if it is fixed or attached, and
/// otherwise a box.
inline Form model_form(const Object& object) {
  return (object.mobility == Mobility::fixed || (object.parent.id && !object.has_mass())) && !object.filter.trigger
             ? Form::mesh
             : Form::box;
}

/// Sets an object's shape to the box around its model, or to the model's hull or mesh. The object's position moves from
/// the model's origin to the center of that box, so the model stays where it was, and so do the object's center of
/// mass, lights, wheels, wings and engines.
void fit_to_model(Object& object, Form form);

}  // namespace stillpoint::engine
