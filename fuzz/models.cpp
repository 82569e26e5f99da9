// Fuzzes the glTF reader. An input is the model's file, optionally followed by a zero byte and the content of every
// file that the model refers to.

#include <algorithm>

#include "formats/gltf/gltf.h"
#include "stillpoint/error.h"
#include "target.h"

namespace stillpoint::engine::fuzz {
namespace {

std::string word(std::size_t value) {
  return {static_cast<char>(value), static_cast<char>(value >> 8), static_cast<char>(value >> 16), '\0'};
}

}  // namespace

std::vector<std::string> seeds() {
  const std::array<float, 20> vertices{-1, 0, 0, 0, 1, 1, 0, 0, 1, 1, 1, 2, 0, 1, 0, -1, 2, 0, 0, 0};
  const std::array<std::uint16_t, 6> indices{0, 1, 2, 0, 2, 3};
  const std::string buffer = std::string(reinterpret_cast<const char*>(vertices.data()), sizeof vertices) +
                             std::string(reinterpret_cast<const char*>(indices.data()), sizeof indices);
  const std::string start = R"({"asset":{"version":"2.0"},"scene":0,"scenes":[{"nodes":[0]}],
"nodes":[{"children":[1],"scale":[1,2,1],"rotation":[0,0,0,1]},{"mesh":0,"matrix":[1,0,0,0,0,1,0,0,0,0,1,0,3,0,0,1]}],
"meshes":[{"primitives":[{"attributes":{"POSITION":0,"TEXCOORD_0":1},"indices":2,"material":0,"mode":4},
{"attributes":{"POSITION":3,"NORMAL":0,"COLOR_0":0},"mode":5}]}],
"materials":[{"alphaMode":"MASK","pbrMetallicRoughness":{"baseColorFactor":[1,0.5,1,1],"metallicFactor":0}}],
"accessors":[{"bufferView":0,"componentType":5126,"count":4,"type":"VEC3"},
{"bufferView":0,"byteOffset":12,"componentType":5126,"count":4,"type":"VEC2"},
{"bufferView":1,"componentType":5123,"count":6,"type":"SCALAR"},
{"componentType":5126,"count":4,"type":"VEC3","sparse":{"count":2,"indices":{"bufferView":1,"componentType":5123},
"values":{"bufferView":2}}}],
"bufferViews":[{"buffer":0,"byteLength":80,"byteStride":20},{"buffer":0,"byteOffset":80,"byteLength":12},
{"buffer":0,"byteLength":24}],"buffers":[{"byteLength":92)";
  std::string json = start + "}]}";
  json.resize((json.size() + 3) / 4 * 4, ' ');
  const std::string posed = R"({"asset":{"version":"2.0"},"scenes":[{"nodes":[0,1,2]}],
"nodes":[{"mesh":0,"skin":0,"weights":[0.5]},{"translation":[1,2,3]},
{"mesh":0,"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":0,"SCALE":0}}}}],"skins":[{"joints":[1]}],
"meshes":[{"primitives":[{"attributes":{"POSITION":0,"JOINTS_0":1,"WEIGHTS_0":2},"targets":[{"POSITION":0}],"material":0}]}],
"materials":[{"extensions":{"KHR_materials_pbrSpecularGlossiness":{"diffuseFactor":[1,0.5,1,1],"glossinessFactor":0.5}}}],
"accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3"},
{"componentType":5121,"count":3,"type":"VEC4"},
{"bufferView":0,"componentType":5121,"normalized":true,"count":3,"type":"VEC4"}],
"bufferViews":[{"buffer":0,"byteLength":80,"byteStride":20}],
"buffers":[{"byteLength":92,"uri":"a.bin"}]})";
  return {start + R"(,"uri":"a%20b.bin"}]})" + '\0' + buffer, posed + '\0' + buffer,
          "glTF" + word(2) + word(28 + json.size() + buffer.size()) + word(json.size()) + "JSON" + json +
              word(buffer.size()) + "BIN" + '\0' + buffer};
}

}  // namespace stillpoint::engine::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace stillpoint::engine;
  const std::string input = fuzz::text_in(data, size);
  const std::size_t end = input.starts_with("glTF") ? size : std::min(input.find('\0'), size);
  std::optional<Model> read;
  try {
    read.emplace(read_gltf("fuzz.glb", [&](const std::filesystem::path& path) {
      return path == "fuzz.glb" ? input.substr(0, end) : input.substr(std::min(end + 1, size));
    }));
  } catch (const stillpoint::Error& error) {
    fuzz::refuse(error, "fuzz.glb");
    return 0;
  }
  const Model& model = *read;
  fuzz::require(std::isfinite(model.bounding_radius()) && glm::all(glm::lessThanEqual(model.low, model.high)));
  for (const ModelPart& part : model.parts) {
    fuzz::require(part.levels.size() == model.errors.size());
    for (const std::vector<std::uint32_t>& level : part.levels)
      fuzz::require(level.size() % 3 == 0 &&
                    std::ranges::all_of(level, [&](auto k) { return k < part.vertices.size(); }));
  }
  return 0;
}
