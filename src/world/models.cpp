#include "world/models.h"

#include <algorithm>

#include "space/checks.h"

namespace stillpoint::engine {

std::filesystem::path file_in(const std::filesystem::path& folder, std::string path) {
  // A world file may come from Windows.
  std::ranges::replace(path, '\\', '/');
  return (folder / path).lexically_normal();
}

Look Models::look_of(const std::string& path, double scale) {
  const std::filesystem::path file = file_of(path);
  std::shared_ptr<const Model>& model = models_[file];
  if (!model) {
    model = std::make_shared<Model>(read_gltf(file, [this](const std::filesystem::path& part) {
      files_.push_back(part);
      return read_file_(part);
    }));
  }
  return scaled_look(path, model, scale);
}

Look scaled_look(const std::string& path, const std::shared_ptr<const Model>& model, double scale) {
  check_range("the scale", scale, 1e-6, 1e6);
  check_range("the size of the model, times its scale,", model->reach() * scale, 0.0, Object::max_size);
  return {.path = path, .model = model, .scale = scale};
}

void fit_to_model(Object& object) {
  Look& look = object.look;
  const glm::dvec3 low(look.model->low);
  const glm::dvec3 high(look.model->high);
  look.origin = (low + high) * (-0.5 * look.scale);
  object.form = Form::box;
  object.size = glm::max((high - low) * look.scale, Object::min_size);
  object.motion.position = object.motion.position + glm::normalize(object.motion.rotation) * -look.origin;
}

}  // namespace stillpoint::engine
