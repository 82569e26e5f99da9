// Loads buffers and images in place of tinygltf, which reads a plus sign in a file name as a space, copies each buffer,
// and rejects the empty buffers and the image types that extensions use.

#include "formats/gltf/gltf_storage.h"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>
#include <meshoptimizer.h>
#include <nlohmann/json.hpp>
#include <tiny_gltf.h>

#include "base/errors.h"

namespace stillpoint::engine::gltf {
namespace {

/// Decodes a URI's escapes. A percent sign without two hexadecimal digits after it stands for itself.
std::string percent_decoded(std::string_view uri) {
  std::string name;
  for (std::size_t k = 0; k < uri.size(); ++k) {
    std::uint8_t code = 0;
    const char* const digits = uri.data() + k + 1;
    const bool escape =
        uri[k] == '%' && k + 2 < uri.size() && std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2;
    name += escape ? static_cast<char>(code) : uri[k];
    if (escape) k += 2;
  }
  return name;
}

std::string with_replaced(std::string text, char from, char to) {
  std::ranges::replace(text, from, to);
  return text;
}

/// Returns the file names that a URI may stand for, starting with the standard's reading. Some exporters write the name
/// unescaped, some write a Windows path, and some write a plus sign for a space.
std::vector<std::string> candidate_file_names(const std::string& uri) {
  std::vector<std::string> names;
  for (const std::string& name : {percent_decoded(uri), uri, percent_decoded(with_replaced(uri, '+', ' '))}) {
    for (const std::string& form : {name, with_replaced(name, '\\', '/')}) {
      if (form.find('\0') == std::string::npos && std::ranges::find(names, form) == names.end()) names.push_back(form);
    }
  }
  return names;
}

std::string data_uri_bytes(std::string_view uri) {
  constexpr std::string_view marker = ";base64,";
  const std::size_t start = uri.find(marker);
  std::vector<unsigned char> bytes;
  std::string type;
  // tinygltf decodes only the media types that it knows, so the type is replaced. An image's format is detected from
  // its bytes.
  if (start == std::string_view::npos ||
      !tinygltf::DecodeDataURI(&bytes, type, std::string("data:application/octet-stream").append(uri.substr(start)), 0,
                               false))
    throw Error("a data URI is empty, or is not in base64");
  return {bytes.begin(), bytes.end()};
}

/// Reads the first file that exists among those that a URI may stand for.
std::string read_external_file(const std::string& uri, const Sources& sources) {
  std::string failure;
  for (const std::string& name : candidate_file_names(uri)) {
    try {
      return sources.read_file((sources.folder / path_from_utf8(name)).lexically_normal());
    } catch (const Error& error) {
      if (failure.empty()) failure = error.what();
    }
  }
  throw Error(failure.empty() ? "a URI in it is no file name" : failure);
}

/// Reads a data URI or an external file, and limits the total size of the files.
std::string read_uri(const std::string& uri, Sources& sources) {
  if (uri.starts_with("data:")) return data_uri_bytes(uri);
  std::string bytes = read_external_file(uri, sources);
  sources.file_bytes += bytes.size();
  if (sources.file_bytes > max_model_bytes) throw Error("with its other files, it is past the limit of 256 MiB");
  if (bytes.empty()) throw_error("'{:.200}' is empty", uri);
  return bytes;
}

const nlohmann::json& list_in(const nlohmann::json& document, const char* name) {
  static const nlohmann::json none = nlohmann::json::array();
  const auto found = document.find(name);
  return found != document.end() && found->is_array() ? *found : none;
}

std::vector<std::string_view> load_buffers(const nlohmann::json& document, Sources& sources, Storage& storage) {
  const nlohmann::json::json_pointer fallback("/extensions/EXT_meshopt_compression/fallback");
  std::vector<std::string_view> buffers;
  for (const nlohmann::json& buffer : list_in(document, "buffers")) {
    // A fallback buffer has no bytes. It is a placeholder for the output of meshopt-compressed buffer views.
    if (buffer.contains(fallback) ? buffer[fallback] == true : !buffer.contains("uri") && !buffers.empty()) {
      buffers.emplace_back();
      continue;
    }
    const std::string_view bytes = buffer.contains("uri")
                                       ? storage.keep(read_uri(buffer["uri"].get_ref<const std::string&>(), sources))
                                       : sources.binary_chunk;
    const auto length = buffer.at("byteLength").get<std::size_t>();
    if (bytes.size() < length)
      throw_error("buffer {} has a size of {} bytes, and {} are there", buffers.size(), length, bytes.size());
    buffers.push_back(bytes.substr(0, length));
  }
  return buffers;
}

std::string_view buffer_range(const nlohmann::json& range, const std::vector<std::string_view>& buffers) {
  const std::string_view buffer = buffers[range.at("buffer").get<std::size_t>()];
  const auto offset = range.value("byteOffset", std::size_t{0});
  const auto length = range.at("byteLength").get<std::size_t>();
  if (offset + length > buffer.size()) throw Error("runs past the end of its buffer");
  return buffer.substr(offset, length);
}

using MeshoptDecoder = int (*)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t);
using MeshoptFilter = void (*)(void*, std::size_t, std::size_t);

/// meshoptimizer asserts on sizes that it does not support, so this function and the next check them first.
MeshoptDecoder meshopt_decoder_for(const std::string& mode, std::size_t count, std::size_t stride) {
  const bool index_sized = stride == 2 || stride == 4;
  if (mode == "ATTRIBUTES" && stride > 0 && stride <= 256 && stride % 4 == 0) return meshopt_decodeVertexBuffer;
  if (mode == "TRIANGLES" && index_sized && count % 3 == 0) return meshopt_decodeIndexBuffer;
  if (mode == "INDICES" && index_sized) return meshopt_decodeIndexSequence;
  throw_error("has {} elements of {} bytes, which the meshopt mode '{:.32}' cannot hold", count, stride, mode);
}

/// Returns null for the filter NONE.
MeshoptFilter meshopt_filter_for(const std::string& name, std::size_t stride) {
  if (name == "NONE") return nullptr;
  if (name == "OCTAHEDRAL" && (stride == 4 || stride == 8)) return meshopt_decodeFilterOct;
  if (name == "QUATERNION" && stride == 8) return meshopt_decodeFilterQuat;
  if (name == "EXPONENTIAL" && stride % 4 == 0) return meshopt_decodeFilterExp;
  throw_error("has elements of {} bytes, for which there is no meshopt filter '{:.32}'", stride, name);
}

/// Decodes a buffer view's EXT_meshopt_compression, given the compressed bytes.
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

}  // namespace

void Storage::count_decompressed(double bytes) {
  decompressed_ += bytes;
  if (decompressed_ > max_model_bytes) throw Error("takes the model past the limit of 256 MiB once decompressed");
}

void load_storage(const nlohmann::json& document, Sources sources, Storage& storage) {
  const std::vector<std::string_view> buffers = load_buffers(document, sources, storage);
  const nlohmann::json::json_pointer meshopt("/extensions/EXT_meshopt_compression");
  for (const nlohmann::json& view : list_in(document, "bufferViews")) {
    try {
      storage.views.push_back(view.contains(meshopt)
                                  ? decode_meshopt(view[meshopt], buffer_range(view[meshopt], buffers), storage)
                                  : buffer_range(view, buffers));
    } catch (const Error& error) {
      throw_error("buffer view {} {}", storage.views.size(), error.what());
    }
  }
  for (const nlohmann::json& image : list_in(document, "images")) {
    const std::string number = fmt::format("image {}", storage.images.size());
    if (image.contains("bufferView")) {
      storage.images.push_back({number, storage.views[image["bufferView"].get<std::size_t>()]});
    } else {
      const auto& uri = image.at("uri").get_ref<const std::string&>();
      storage.images.push_back(
          {uri.starts_with("data:") ? number : fmt::format("'{:.200}'", uri), storage.keep(read_uri(uri, sources))});
    }
  }
}

}  // namespace stillpoint::engine::gltf
