#include "formats/models/simplify.h"

#include <algorithm>

#include <meshoptimizer.h>

namespace stillpoint::engine {
namespace {

constexpr std::size_t min_triangles = 16;
constexpr std::size_t max_levels = 12;
/// The largest error of one simplification, as a fraction of the part's size. A level with more error would only be
/// drawn when the model is a few pixels wide.
constexpr float max_error = 0.2F;

/// Returns a simplified copy of a part's coarsest level, and raises `worst_error` to the error in meters that this
/// adds.
std::vector<std::uint32_t> simplify(const ModelPart& part, float& worst_error) {
  const std::vector<std::uint32_t>& last = part.levels.back();
  if (last.size() <= 3 * min_triangles) return last;
  std::vector<std::uint32_t> indices(last.size());
  const float* positions = &part.vertices.front().position.x;
  const std::size_t count = part.vertices.size();
  const std::size_t wanted = last.size() / 9 * 3;
  float error = 0.0F;
  std::size_t size = meshopt_simplify(indices.data(), last.data(), last.size(), positions, count, sizeof(ModelVertex),
                                      wanted, max_error, 0, &error);
  // Seams in normals and texture coordinates block edge collapses. Only the sloppy simplifier, which ignores them, gets
  // further.
  if (size > 2 * wanted) {
    size = meshopt_simplifySloppy(indices.data(), last.data(), last.size(), positions, count, sizeof(ModelVertex),
                                  wanted, max_error, &error);
  }
  if (size == 0) return last;
  indices.resize(size);
  meshopt_optimizeVertexCache(indices.data(), indices.data(), size, count);
  worst_error = std::max(worst_error, error * meshopt_simplifyScale(positions, count, sizeof(ModelVertex)));
  return indices;
}

}  // namespace

void generate_lods(Model& model) {
  std::vector<ModelPart>& parts = model.parts;
  std::vector<float>& errors = model.errors;
  while (errors.size() < max_levels) {
    float error = 0.0F;
    for (ModelPart& part : parts) part.levels.push_back(simplify(part, error));
    // A level that saves less than a fifth of the triangles is dropped, and ends the chain.
    if (5 * model.triangles(errors.size()) > 4 * model.triangles(errors.size() - 1)) {
      for (ModelPart& part : parts) part.levels.pop_back();
      return;
    }
    errors.push_back(errors.back() + error);
  }
}

}  // namespace stillpoint::engine
