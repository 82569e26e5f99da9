// Decodes glTF accessors, which tinygltf only describes. It handles strides, normalized integers and sparse storage.

#include <cstring>
#include <limits>

#include "base/errors.h"
#include "formats/gltf/gltf_document.h"

namespace stillpoint::engine::gltf {
namespace {

/// An accessor with no buffer view takes no space in the file, so the file's size does not bound its element count.
constexpr std::size_t max_elements = std::size_t{1} << 25;
/// This is enough for the largest allowed mesh with a skin and a few morph targets.
constexpr std::size_t max_total_elements = std::size_t{1} << 28;
/// A vertex stores its joint indices in 16 bits.
constexpr std::size_t max_matrices = std::size_t{1} << 16;

template <class T>
double component(const char* bytes, bool normalized) {
  T value{};
  std::memcpy(&value, bytes, sizeof value);
  if constexpr (std::is_integral_v<T>) {
    if (normalized) return std::max(static_cast<double>(value) / std::numeric_limits<T>::max(), -1.0);
  }
  return value;
}

auto component_reader(int component_type) {
  static const std::map<int, double (*)(const char*, bool)> readers{
      {TINYGLTF_COMPONENT_TYPE_BYTE, component<std::int8_t>},
      {TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE, component<std::uint8_t>},
      {TINYGLTF_COMPONENT_TYPE_SHORT, component<std::int16_t>},
      {TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT, component<std::uint16_t>},
      {TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT, component<std::uint32_t>},
      {TINYGLTF_COMPONENT_TYPE_FLOAT, component<float>}};
  if (!readers.contains(component_type)) throw_error("has the unknown component type {}", component_type);
  return readers.at(component_type);
}

/// A strided sequence of elements in a buffer view. A negative `view` stands for elements that are all zero.
struct ElementRange {
  int view;
  std::size_t offset;
  std::size_t count;
  int component_type;
  int components;
  bool normalized;
  int first_component = 0;              ///< The first component of each element that is read.
  int element_components = components;  ///< An element has more components than are read only if it is a matrix.
};

std::vector<glm::dvec4> read_range(const Document& document, const ElementRange& range) {
  const auto read_component = component_reader(range.component_type);
  const std::size_t width = tinygltf::GetComponentSizeInBytes(range.component_type);
  if (range.view < 0) return {range.count, {0.0, 0.0, 0.0, range.components == 4 ? 0.0 : 1.0}};
  const tinygltf::BufferView& view = document.bufferViews[range.view];
  const std::string_view data = document.storage.views[range.view];
  const std::size_t size = width * range.element_components;
  const std::size_t stride = view.byteStride == 0 ? size : view.byteStride;
  if (stride < size) throw Error("has elements that overlap");
  if (range.count > 0 && range.offset + (range.count - 1) * stride + size > data.size())
    throw Error("runs past the end of its buffer view");
  std::vector<glm::dvec4> values(range.count, {0.0, 0.0, 0.0, 1.0});
  for (std::size_t k = 0; k < range.count; ++k) {
    const char* bytes = &data[range.offset + k * stride + range.first_component * width];
    for (int part = 0; part < range.components; ++part) {
      values[k][part] = read_component(bytes + part * width, range.normalized);
      if (!std::isfinite(values[k][part])) throw Error("holds a number that is not finite");
    }
  }
  return values;
}

/// Reads `components` components of each element, starting at `first_component`, and applies the sparse substitutions.
std::vector<glm::dvec4> read_elements(const Document& document, const tinygltf::Accessor& accessor, int first_component,
                                      int components) {
  if (accessor.count > max_elements) throw_error("is past the limit of {} elements", max_elements);
  ElementRange range{
      accessor.bufferView, accessor.byteOffset, accessor.count,  accessor.componentType,
      components,          accessor.normalized, first_component, tinygltf::GetNumComponentsInType(accessor.type)};
  std::vector<glm::dvec4> values = read_range(document, range);
  const auto& sparse = accessor.sparse;
  if (!sparse.isSparse) return values;

  range.count = static_cast<std::size_t>(sparse.count);
  if (range.count > values.size() || sparse.indices.bufferView < 0 || sparse.values.bufferView < 0)
    throw Error("has a sparse part that does not fit it");
  range.view = sparse.values.bufferView;
  range.offset = sparse.values.byteOffset;
  const std::vector<glm::dvec4> replacements = read_range(document, range);
  const std::vector<glm::dvec4> places =
      read_range(document, {sparse.indices.bufferView, static_cast<std::size_t>(sparse.indices.byteOffset), range.count,
                            sparse.indices.componentType, 1, false});
  for (std::size_t k = 0; k < places.size(); ++k) {
    if (places[k].x < 0.0 || places[k].x >= static_cast<double>(values.size()))
      throw Error("has a sparse index past its end");
    values[static_cast<std::size_t>(places[k].x)] = replacements[k];
  }
  return values;
}

}  // namespace

std::vector<glm::dvec4> AccessorReader::read_part(int index, int first_component, int components) {
  const tinygltf::Accessor& accessor = document_.accessors[index];
  total_ += accessor.count + 1;
  if (total_ > max_total_elements) throw Error("its meshes are past the limit of 268,435,456 accessor elements in all");
  try {
    return read_elements(document_, accessor, first_component, components);
  } catch (const Error& error) {
    throw_error("accessor {} {}", index, error.what());
  }
}

std::vector<glm::dvec4> AccessorReader::read(int index, int min_components, int max_components) {
  const int components = tinygltf::GetNumComponentsInType(document_.accessors[index].type);
  if (components < min_components || components > max_components)
    throw_error("accessor {} is of the wrong type for its use", index);
  return read_part(index, 0, components);
}

std::vector<glm::dmat4> AccessorReader::read_matrices(int index) {
  const tinygltf::Accessor& accessor = document_.accessors[index];
  if (accessor.type != TINYGLTF_TYPE_MAT4) throw_error("accessor {} is of the wrong type for its use", index);
  if (accessor.count > max_matrices) throw_error("accessor {} is past the limit of 65,536 matrices", index);
  std::vector<glm::dmat4> matrices(accessor.count);
  for (int column = 0; column < 4; ++column) {
    const std::vector<glm::dvec4> values = read_part(index, 4 * column, 4);
    for (std::size_t k = 0; k < values.size(); ++k) matrices[k][column] = values[k];
  }
  return matrices;
}

}  // namespace stillpoint::engine::gltf
