// Tests Draco, meshopt and WebP data, each produced by its own library's encoder.

#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>
#include <webp/encode.h>

#include "base/random.h"
#include "formats/gltf/sign_test.h"

namespace stillpoint::engine::test {
namespace {

/// Encodes the sign's square and its texture coordinates with Draco.
std::string draco_square(draco::MeshEncoderMethod method) {
  const std::array<glm::vec3, 4> points{{{-1, 0, 0}, {1, 0, 0}, {1, 2, 0}, {-1, 2, 0}}};
  const std::array<glm::vec2, 4> uvs{{{0, 1}, {1, 1}, {1, 0}, {0, 0}}};
  draco::TriangleSoupMeshBuilder builder;
  builder.Start(2);
  const int position = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
  const int uv = builder.AddAttribute(draco::GeometryAttribute::TEX_COORD, 2, draco::DT_FLOAT32);
  for (std::uint32_t face = 0; face < 2; ++face) {
    builder.SetAttributeValuesForFace(position, draco::FaceIndex(face), points.data(), &points[face + 1],
                                      &points[face + 2]);
    builder.SetAttributeValuesForFace(uv, draco::FaceIndex(face), uvs.data(), &uvs[face + 1], &uvs[face + 2]);
  }
  draco::Encoder encoder;
  encoder.SetEncodingMethod(method);
  encoder.SetAttributeQuantization(draco::GeometryAttribute::POSITION, 14);
  encoder.SetAttributeQuantization(draco::GeometryAttribute::TEX_COORD, 12);
  draco::EncoderBuffer bytes;
  EXPECT_TRUE(encoder.EncodeMeshToBuffer(*builder.Finalize(), &bytes).ok());
  return {bytes.data(), bytes.size()};
}

struct GltfCompression : SignTest {
  void use_draco(const std::string& stream) {
    sign = {};
    sign.document["extensionsRequired"] = {"KHR_draco_mesh_compression"};
    for (nlohmann::json& accessor : sign.document["accessors"]) accessor.erase("bufferView");
    sign.primitive()["extensions"]["KHR_draco_mesh_compression"] = {
        {"bufferView", sign.add_view(stream)}, {"attributes", {{"POSITION", 0}, {"TEXCOORD_0", 1}}}};
  }

  /// Moves both of the sign's views into a buffer that has no bytes of its own.
  void use_meshopt() {
    sign.document["extensionsRequired"] = {"EXT_meshopt_compression"};
    sign.document["buffers"].push_back(
        {{"byteLength", 92}, {"extensions", {{"EXT_meshopt_compression", {{"fallback", true}}}}}});
    std::array<unsigned char, 2048> bytes{};
    const auto compress = [&](int view, std::size_t size, const char* mode, int count, int stride) {
      nlohmann::json extension = sign.document["bufferViews"][sign.add_view({bytes.begin(), bytes.begin() + size})];
      extension.update({{"mode", mode}, {"count", count}, {"byteStride", stride}});
      sign.document["bufferViews"][view]["buffer"] = 1;
      meshopt(view) = extension;
    };
    std::array<float, 20> vertices{};
    std::memcpy(vertices.data(), sign.buffer.data(), sizeof vertices);
#if MESHOPTIMIZER_VERSION >= 200
    meshopt_encodeFilterExp(vertices.data(), 4, 20, 16, std::array(vertices).data(), meshopt_EncodeExpSharedVector);
#else
    meshopt_encodeFilterExp(vertices.data(), 4, 20, 16, std::array(vertices).data());
#endif
    compress(0, meshopt_encodeVertexBuffer(bytes.data(), bytes.size(), vertices.data(), 4, 20), "ATTRIBUTES", 4, 20);
    meshopt(0)["filter"] = "EXPONENTIAL";
    const std::array<unsigned, 6> indices{0, 1, 2, 0, 2, 3};
    compress(1, meshopt_encodeIndexBuffer(bytes.data(), bytes.size(), indices.data(), 6), "TRIANGLES", 6, 2);
  }

  nlohmann::json& meshopt(int view) {
    return sign.document["bufferViews"][view]["extensions"]["EXT_meshopt_compression"];
  }

  void expect_the_sign() const {
    const Model model = load();
    EXPECT_EQ(model.triangles(0), 2);
    EXPECT_TRUE(model.ignored.empty());
    expect_bounds(model, {-1, 0, 0}, {1, 0, 2}, 1e-3F);
    for (const ModelVertex& vertex : model.parts[0].vertices) {
      EXPECT_LT(glm::distance(vertex.uv, {(1 - vertex.position.x) / 2, 1 - vertex.position.z / 2}), 1e-3);
      EXPECT_GT(vertex.normal.y, 0.999);
    }
  }
};

TEST_F(GltfCompression, DracoGivesTheSameModelByEitherMethod) {
  for (const auto method : {draco::MESH_SEQUENTIAL_ENCODING, draco::MESH_EDGEBREAKER_ENCODING}) {
    use_draco(draco_square(method));
    expect_the_sign();
  }
}

TEST_F(GltfCompression, DracoIsRejectedBeforeItAllocatesForAHugeCount) {
  // After the header of 11 bytes and the kind of traversal come the numbers of vertices and of faces.
  use_draco(draco_square(draco::MESH_EDGEBREAKER_ENCODING).replace(13, 1, "\xFF\xFF\xFF\x7F"));
  EXPECT_THAT(load_error(), HasSubstr("limit of 256 MiB once decompressed"));
}

TEST_F(GltfCompression, DamagedDracoGivesAModelOrAnError) {
  Random random(3);
  for (const auto method : {draco::MESH_SEQUENTIAL_ENCODING, draco::MESH_EDGEBREAKER_ENCODING}) {
    const std::string whole = draco_square(method);
    for (std::size_t size = 0; size < whole.size(); size += 3) {
      use_draco(whole.substr(0, size));
      EXPECT_THAT(load_error(), HasSubstr("the Draco data of mesh 0")) << size;
    }
    for (std::size_t at = 0; at < whole.size(); ++at) {
      use_draco(std::string(whole).replace(at, 1, 1, static_cast<char>(random.bits())));
      EXPECT_THAT(load_error(), testing::AnyOf("(no error)", HasSubstr("sign.gltf"))) << at;
    }
  }
}

TEST_F(GltfCompression, MeshoptGivesTheSameModel) {
  use_meshopt();
  expect_the_sign();
}

TEST_F(GltfCompression, MeshoptRejectsSizesThatItCannotTake) {
  use_meshopt();
  const Sign good = sign;
  for (const auto& [view, key, value, message] : std::vector<std::tuple<int, std::string, nlohmann::json, std::string>>{
           {0, "count", 1 << 27, "limit of 256 MiB once decompressed"},
           {0, "count", 4000, "damaged or cut short"},
           {0, "byteStride", 0, "cannot hold"},
           {0, "byteStride", 260, "cannot hold"},
           {0, "filter", "QUATERNION", "no meshopt filter"},
           {0, "byteLength", 9999, "runs past the end"},
           {0, "mode", 1, "described wrongly"},
           {1, "count", 5, "cannot hold"},
           {1, "buffer", 2, "it has 2 buffers"}}) {
    sign = good;
    meshopt(view)[key] = value;
    EXPECT_THAT(load_error(), HasSubstr(message)) << key;
  }
}

TEST_F(GltfCompression, AWebPImageIsPreferredToItsFallback) {
  const std::vector<Texel> texels{{1, 2, 3, 255}, {200, 100, 50, 128}};
  std::uint8_t* encoded = nullptr;
  const std::size_t size = WebPEncodeLosslessRGBA(&texels[0].r, 2, 1, 8, &encoded);
  const std::string webp(encoded, encoded + size);
  WebPFree(encoded);
  folder.write("face.webp", webp);
  sign.document["images"].push_back({{"uri", "face.webp"}});
  sign.document["textures"][0]["extensions"]["EXT_texture_webp"]["source"] = 1;
  EXPECT_EQ(load().parts[0].material.textures[Material::color_map].image->texels, texels);
  folder.write("face.webp", webp.substr(0, size - 4));
  EXPECT_THAT(load_error(), HasSubstr("'face.webp' is damaged"));
}

TEST_F(GltfCompression, WebPImagesCountTowardTheLimitOnPixels) {
  // This lossless header declares 16,384 pixels a side. It is read after the 4 pixels of the color map have been
  // counted.
  folder.write("huge.webp", std::string("RIFF\x18\0\0\0WEBPVP8L\x0C\0\0\0\x2F\xFF\xFF\xFF\x0F\0\0\0\0\0\0\0", 32));
  sign.document["images"].push_back({{"uri", "huge.webp"}});
  sign.document["textures"][1]["extensions"]["EXT_texture_webp"]["source"] = 1;
  sign.material()["emissiveTexture"]["index"] = 1;
  EXPECT_THAT(load_error(), HasSubstr("'huge.webp' is past the limit"));
}

}  // namespace
}  // namespace stillpoint::engine::test
