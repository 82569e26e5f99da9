// Decodes EXT_meshopt_compression. meshoptimizer asserts on sizes that it does not support, so they are checked first.

#include <fmt/format.h>
#include <meshoptimizer.h>
#include <nlohmann/json.hpp>

#include "formats/gltf/gltf_storage.h"
#include "stillpoint/error.h"

namespace stillpoint::engine::gltf {
namespace {

using MeshoptDecoder = int (*)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t);
using MeshoptFilter = void (*)(void*, std::size_t, std::size_t);

MeshoptDecoder meshopt_decoder_for(const std::string& mode, std::size_t count, std::size_t stride) {
  const bool index_sized = stride == 2 || stride == 4;
  if (mode == "ATTRIBUTES" && stride > 0 && stride <= 256 && stride % 4 == 0) return meshopt_decodeVertexBuffer;
  if (mode == "TRIANGLES" && index_sized && count % 3 == 0) return meshopt_decodeIndexBuffer;
  if (mode == "INDICES" && index_sized) return meshopt_decodeIndexSequence;
  throw Error(
      fmt::format("has {} elements of {} bytes, which the meshopt mode '{:.32}' cannot hold", count, stride, mode));
}

/// Returns null for the filter NONE.
MeshoptFilter meshopt_filter_for(const std::string& name, std::size_t stride) {
  if (name == "NONE") return nullptr;
  if (name == "OCTAHEDRAL" && (stride == 4 || stride == 8)) return meshopt_decodeFilterOct;
  if (name == "QUATERNION" && stride == 8) return meshopt_decodeFilterQuat;
  if (name == "EXPONENTIAL" && stride % 4 == 0) return meshopt_decodeFilterExp;
  throw Error(fmt::format("has elements of {} bytes, for which there is no meshopt filter '{:.32}'", stride, name));
}

}  // namespace

std::string_view decode_meshopt(const nlohmann::json& extension, std::string_view compressed, Storage& storage) {
  const auto count = extension.at("count").get<std::size_t>();
  const auto stride = extension.at("byteStride").get<std::size_t>();
  const MeshoptDecoder decode = meshopt_decoder_for(extension.at("mode").get<std::string>(), count, stride);
  const MeshoptFilter filter = meshopt_filter_for(extension.value("filter", "NONE"), stride);
  storage.count_decompressed(static_cast<double>(count * stride));
  std::string bytes(count * stride, '\0');
  if (decode(bytes.data(), count, stride, reinterpret_cast<const unsigned char*>(compressed.data()),
             compressed.size()) != 0)
    throw Error("has meshopt data that is damaged or cut short");
  if (filter != nullptr) filter(bytes.data(), count, stride);
  return storage.keep(std::move(bytes));
}

}  // namespace stillpoint::engine::gltf
