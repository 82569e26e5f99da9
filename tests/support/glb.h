#pragma once

#include <cstdint>
#include <string>

namespace stillpoint::engine::test {

/// A .glb file with one triangle, whose buffer is padded with `filler` to `bytes`, a multiple of four from 36 up.
inline std::string padded_glb(std::size_t bytes, char filler = 'a') {
  std::string json = R"({"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],"nodes":[{"mesh":0}],)"
                     R"("meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],)"
                     R"("accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3"}],)"
                     R"("bufferViews":[{"buffer":0,"byteLength":36}],"buffers":[{"byteLength":)" +
                     std::to_string(bytes) + "}]}";
  json.resize((json.size() + 3) / 4 * 4, ' ');
  const auto word = [](std::size_t value) {
    std::string letters;
    for (int shift = 0; shift < 32; shift += 8) letters += static_cast<char>(value >> shift);
    return letters;
  };
  std::string file = "glTF" + word(2) + word(28 + json.size() + bytes) + word(json.size()) + "JSON" + json +
                     word(bytes) + word(0x004e4942);
  // The corners are the origin, and 1.0 along x and along y.
  for (int number = 0; number < 9; ++number) file += word(number == 3 || number == 7 ? 0x3f800000 : 0);
  return file.append(bytes - 36, filler);
}

}  // namespace stillpoint::engine::test
