#pragma once

#include <cstring>
#include <sstream>

#include <nlohmann/json.hpp>

#include "formats/images/picture.h"
#include "formats/images/png.h"
#include "ground/models/model.h"
#include "support/folder.h"

namespace stillpoint::engine::test {

template <class T>
std::string bytes_of(const std::vector<T>& values) {
  std::string bytes(values.size() * sizeof(T), '\0');
  std::memcpy(bytes.data(), values.data(), bytes.size());
  return bytes;
}

/// A sign 2 m wide and high that stands on its origin. From the front, its quarters are red and green over blue and
/// white.
struct Sign {
  nlohmann::json document = nlohmann::json::parse(R"({
    "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"children": [1]}, {"mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "indices": 2, "material": 0}]}],
    "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicFactor": 0}}],
    "textures": [{"source": 0, "sampler": 0}], "samplers": [{"magFilter": 9728}], "images": [{"uri": "my%20face.png"}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
                  {"bufferView": 0, "byteOffset": 12, "componentType": 5126, "count": 4, "type": "VEC2"},
                  {"bufferView": 1, "componentType": 5123, "count": 6, "type": "SCALAR"}],
    "bufferViews": [{"buffer": 0, "byteLength": 80, "byteStride": 20}, {"buffer": 0, "byteOffset": 80, "byteLength": 12}],
    "buffers": [{"uri": "sign.bin", "byteLength": 92}]})");
  std::string buffer = bytes_of<float>({-1, 0, 0, 0, 1, 1, 0, 0, 1, 1, 1, 2, 0, 1, 0, -1, 2, 0, 0, 0}) +
                       bytes_of<std::uint16_t>({0, 1, 2, 0, 2, 3});

  /// Appends bytes to the buffer, and gives the index of a new view of them.
  std::size_t add_view(const std::string& bytes) {
    document["bufferViews"].push_back({{"buffer", 0}, {"byteOffset", buffer.size()}, {"byteLength", bytes.size()}});
    buffer += bytes + std::string((4 - bytes.size() % 4) % 4, '\0');
    document["buffers"][0]["byteLength"] = buffer.size();
    return document["bufferViews"].size() - 1;
  }

  /// Gives the index of a new accessor of floats, whose type is VEC2, VEC3, VEC4 or, for 16 components, MAT4.
  std::size_t add_floats(int components, const std::vector<float>& values) {
    document["accessors"].push_back({{"bufferView", add_view(bytes_of(values))},
                                     {"componentType", 5126},
                                     {"count", values.size() / components},
                                     {"type", components == 16 ? "MAT4" : "VEC" + std::to_string(components)}});
    return document["accessors"].size() - 1;
  }

  /// Adds a texture with nearest-texel magnification, and returns its index.
  std::size_t add_texture(const Image& image) {
    std::ostringstream png;
    write_png_rows(image.width, image.height, PngPixel::rgba, png,
                   [&](int y) { return &image.texels[static_cast<std::size_t>(y) * image.width]; });
    document["images"].push_back({{"bufferView", add_view(png.str())}, {"mimeType", "image/png"}});
    document["textures"].push_back({{"source", document["images"].size() - 1}, {"sampler", 0}});
    return document["textures"].size() - 1;
  }

  nlohmann::json& primitive() { return document["meshes"][0]["primitives"][0]; }
  nlohmann::json& material() { return document["materials"][0]; }

  /// Writes the model as sign.gltf, together with the two files that it refers to.
  void save(const Folder& folder) const {
    folder.write("sign.gltf", document.dump());
    folder.write("sign.bin", buffer);
    Picture face(2, 2);
    face.rgb = {255, 0, 0, 0, 255, 0, 0, 0, 255, 255, 255, 255};
    write_png(face, folder / "my face.png");
  }
};

}  // namespace stillpoint::engine::test
