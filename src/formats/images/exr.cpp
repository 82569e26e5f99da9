#include "formats/images/exr.h"

#include <vector>

#include "base/little_endian.h"

namespace stillpoint::engine {

void write_exr(const glm::ivec2& size, const std::function<void(int, std::span<float>)>& fill, std::ostream& stream) {
  std::string head;
  // The file starts with OpenEXR's magic number and version, and then has the attributes that every file must have.
  put(head, 20000630, 2);
  const auto attribute = [&](std::string_view name, std::string_view type, auto... values) {
    ((head += name) += '\0') += type;
    put(head, '\0', static_cast<std::int32_t>((sizeof(values) + ...)), values...);
  };
  constexpr int floats = 2;
  attribute("channels", "chlist", 'R', '\0', floats, 0, 1, 1, '\0');
  attribute("compression", "compression", '\0');
  attribute("dataWindow", "box2i", 0, 0, size.x - 1, size.y - 1);
  attribute("displayWindow", "box2i", 0, 0, size.x - 1, size.y - 1);
  attribute("lineOrder", "lineOrder", '\0');
  attribute("pixelAspectRatio", "float", 1.0F);
  attribute("screenWindowCenter", "v2f", 0.0F, 0.0F);
  attribute("screenWindowWidth", "float", 1.0F);
  head += '\0';
  // A table gives the offset of each row. A row starts with its y and its size, which take 8 bytes.
  const int row_bytes = 4 * size.x;
  const std::uint64_t first = head.size() + sizeof(std::uint64_t) * size.y;
  for (int y = 0; y < size.y; ++y) put(head, first + std::uint64_t{8U + row_bytes} * y);
  std::vector<float> row(size.x);
  for (int y = 0; y < size.y; ++y, head.clear()) {
    put(head, y, row_bytes);
    fill(y, row);
    stream << head << bytes_of(row);
  }
}

}  // namespace stillpoint::engine
