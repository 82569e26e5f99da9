// Decodes KHR_draco_mesh_compression into ordinary accessors, so that the later stages need not know of it.

#include <cstring>
#include <map>
#include <set>
#include <stdexcept>

#include <draco/compression/mesh/mesh_edgebreaker_decoder.h>
#include <draco/compression/mesh/mesh_sequential_decoder.h>
#include <draco/core/varint_decoding.h>
#include <nlohmann/json.hpp>
#include <tiny_gltf.h>

#include "base/errors.h"
#include "base/little_endian.h"
#include "formats/gltf/gltf_storage.h"

namespace stillpoint::engine::gltf {
namespace {

constexpr const char* draco_damage = "is damaged or cut short";

/// A Draco decoder with a memory limit. Draco allocates whatever a stream's counts ask for, and `draco::Decoder` takes
/// no limit. This class intercepts the two stages that allocate, and first counts their output toward the model's
/// limit.
template <class Decoder>
class LimitedDracoDecoder : public Decoder {
 public:
  explicit LimitedDracoDecoder(Storage& storage) : storage_(storage) {}

 protected:
  bool DecodeConnectivity() override {
    // The counts are laid out differently in older streams, which glTF does not allow.
    if (this->bitstream_version() < DRACO_BITSTREAM_VERSION(2, 2)) throw Error("is older than Draco's format 2.2");
    draco::DecoderBuffer counts = *this->buffer();
    std::uint32_t vertices = 0;
    std::uint32_t faces = 0;
    std::uint8_t seam_tables = 0;
    const bool whole = std::is_same_v<Decoder, draco::MeshSequentialDecoder>
                           ? draco::DecodeVarint(&faces, &counts) && draco::DecodeVarint(&vertices, &counts)
                           : draco::DecodeVarint(&vertices, &counts) && draco::DecodeVarint(&faces, &counts) &&
                                 counts.Decode(&seam_tables);
    if (!whole || vertices > 3.0 * faces) return false;
    // Each face takes three 4-byte indices, and three more for each attribute that has its own seams.
    storage_.count_decompressed(12.0 * faces * (1 + seam_tables));
    return Decoder::DecodeConnectivity();
  }

  bool DecodeAllAttributes() override {
    const draco::PointCloud& points = *this->point_cloud();
    for (int k = 0; k < points.num_attributes(); ++k)
      storage_.count_decompressed(static_cast<double>(points.attribute(k)->byte_stride()) * points.num_points());
    return Decoder::DecodeAllAttributes();
  }

 private:
  Storage& storage_;
};

void decode_draco_stream(std::string_view bytes, Storage& storage, draco::Mesh& mesh) {
  // The compressed bytes count too, because many primitives may refer to one stream and each would read it again.
  storage.count_decompressed(static_cast<double>(bytes.size()));
  draco::DecoderBuffer buffer;
  buffer.Init(bytes.data(), bytes.size());
  draco::DecoderBuffer start = buffer;
  draco::DracoHeader header{};
  if (!draco::PointCloudDecoder::DecodeHeader(&start, &header).ok()) throw Error(draco_damage);
  const draco::DecoderOptions options;
  try {
    const draco::Status status =
        header.encoder_method == draco::MESH_SEQUENTIAL_ENCODING
            ? LimitedDracoDecoder<draco::MeshSequentialDecoder>(storage).Decode(options, &buffer, &mesh)
            : LimitedDracoDecoder<draco::MeshEdgebreakerDecoder>(storage).Decode(options, &buffer, &mesh);
    if (!status.ok()) throw Error(draco_damage);
  } catch (const std::logic_error&) {
    // A negative count in the stream has reached one of the library's vectors.
    throw Error(draco_damage);
  }
}

int component_type_of(draco::DataType type) {
  static const std::map<draco::DataType, int> types{{draco::DT_INT8, TINYGLTF_COMPONENT_TYPE_BYTE},
                                                    {draco::DT_UINT8, TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE},
                                                    {draco::DT_INT16, TINYGLTF_COMPONENT_TYPE_SHORT},
                                                    {draco::DT_UINT16, TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT},
                                                    {draco::DT_INT32, TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT},
                                                    {draco::DT_UINT32, TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT},
                                                    {draco::DT_FLOAT32, TINYGLTF_COMPONENT_TYPE_FLOAT}};
  if (!types.contains(type)) throw Error("has an attribute of a type that glTF lacks");
  return types.at(type);
}

/// Appends the decoded meshes to the document's JSON and to its storage, as new buffer views and accessors.
class DracoUnpacker {
 public:
  DracoUnpacker(nlohmann::json& document, Storage& storage) : document_(document), storage_(storage) {}

  /// Decodes a primitive's Draco stream, unless that was done before, and points the primitive at the new accessors.
  void unpack(const nlohmann::json& extension, nlohmann::json& primitive) {
    const auto [found, is_new] = unpacked_.try_emplace(extension.dump());
    Accessors& accessors = found->second;
    if (is_new) {
      draco::Mesh mesh;
      decode_draco_stream(storage_.views[extension.at("bufferView").get<std::size_t>()], storage_, mesh);
      accessors.indices = add_indices(mesh);
      for (const auto& attribute : extension.at("attributes").items()) {
        if (!primitive.at("attributes").contains(attribute.key())) continue;
        const auto declared = primitive["attributes"][attribute.key()].get<std::size_t>();
        accessors.attributes[attribute.key()] =
            add_attribute(mesh, attribute.value().get<std::uint32_t>(), document_["accessors"][declared]);
      }
    }
    primitive["indices"] = accessors.indices;
    primitive["mode"] = TINYGLTF_MODE_TRIANGLES;
    for (const auto& [name, accessor] : accessors.attributes) primitive["attributes"][name] = accessor;
  }

 private:
  struct Accessors {
    std::size_t indices = 0;
    std::map<std::string, std::size_t> attributes;
  };

  std::size_t add_accessor(std::string bytes, nlohmann::json accessor) {
    accessor["bufferView"] = storage_.views.size();
    document_["bufferViews"].push_back({{"buffer", 0}, {"byteLength", bytes.size()}});
    storage_.views.push_back(storage_.keep(std::move(bytes)));
    document_["accessors"].push_back(std::move(accessor));
    return document_["accessors"].size() - 1;
  }

  std::size_t add_indices(const draco::Mesh& mesh) {
    const std::size_t count = std::size_t{3} * mesh.num_faces();
    std::string bytes;
    bytes.reserve(count * sizeof(std::uint32_t));
    for (std::size_t k = 0; k < count; ++k) put(bytes, mesh.face(draco::FaceIndex(k / 3))[k % 3].value());
    constexpr int type = TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
    return add_accessor(std::move(bytes), {{"componentType", type}, {"type", "SCALAR"}, {"count", count}});
  }

  /// Adds an accessor for one attribute. Its count and type come from the stream and not from `declared`, because
  /// exporters often declare the values from before compression.
  std::size_t add_attribute(const draco::Mesh& mesh, std::uint32_t id, const nlohmann::json& declared) {
    constexpr std::array types{"SCALAR", "VEC2", "VEC3", "VEC4"};
    const draco::PointAttribute* const attribute = mesh.GetAttributeByUniqueId(id);
    if (attribute == nullptr) throw_error("has no attribute {}", id);
    const std::size_t components = static_cast<std::uint8_t>(attribute->num_components());
    if (components < 1 || components > types.size() || attribute->buffer() == nullptr) throw Error(draco_damage);
    const int component_type = component_type_of(attribute->data_type());
    const std::size_t size = components * draco::DataTypeLength(attribute->data_type());
    // Several names may stand for one attribute, and only its first copy has been counted.
    if (!copied_.emplace(unpacked_.size(), id).second)
      storage_.count_decompressed(static_cast<double>(size * mesh.num_points()));
    if (!attribute->is_mapping_identity() && attribute->indices_map_size() < mesh.num_points())
      throw Error(draco_damage);
    std::string bytes(size * mesh.num_points(), '\0');
    for (std::uint32_t point = 0; point < mesh.num_points(); ++point) {
      const std::size_t offset = size * attribute->mapped_index(draco::PointIndex(point)).value();
      if (offset + size > attribute->buffer()->data_size()) throw Error(draco_damage);
      std::memcpy(&bytes[point * size], attribute->buffer()->data() + offset, size);
    }
    const bool normalized =
        declared.at("componentType") == component_type ? declared.value("normalized", false) : attribute->normalized();
    return add_accessor(std::move(bytes), {{"componentType", component_type},
                                           {"normalized", normalized},
                                           {"type", types.at(components - 1)},
                                           {"count", mesh.num_points()}});
  }

  nlohmann::json& document_;
  Storage& storage_;
  /// The key is the extension's JSON text, which is the same for primitives that share a stream.
  std::map<std::string, Accessors> unpacked_;
  std::set<std::pair<std::size_t, std::uint32_t>> copied_;  ///< Each entry is a stream's number and an attribute's id.
};

}  // namespace

void decode_draco(nlohmann::json& document, Storage& storage) {
  if (!document.contains("meshes")) return;
  const nlohmann::json::json_pointer draco("/extensions/KHR_draco_mesh_compression");
  DracoUnpacker unpacker(document, storage);
  for (const auto& mesh : document["meshes"].items()) {
    if (!mesh.value().contains("primitives")) continue;
    for (nlohmann::json& primitive : mesh.value()["primitives"]) {
      try {
        if (primitive.contains(draco)) unpacker.unpack(primitive[draco], primitive);
      } catch (const Error& error) {
        throw_error("the Draco data of mesh {:.32} {}", mesh.key(), error.what());
      }
    }
  }
}

}  // namespace stillpoint::engine::gltf
