#include "ground/elevation/tile.h"

#include <algorithm>
#include <cstdlib>

namespace stillpoint::engine::elevation {
namespace {

/// The fields are listed in their stored order.
constexpr std::array extreme_fields{&Extremes::low,        &Extremes::high,        &Extremes::rise,
                                    &Extremes::bend,       &Extremes::least_cover, &Extremes::most_cover,
                                    &Extremes::cover_rise, &Extremes::roughness};

Tile::Head read_head(ByteReader& fields) {
  Tile::Head head;
  Cell& cell = head.cell;
  for (int* number : {&cell.face, &cell.level, &cell.i, &cell.j}) *number = fields.next<std::int32_t>();
  for (const auto field : extreme_fields) head.extremes.*field = fields.next<std::int32_t>();
  for (std::uint64_t& child : head.children) child = fields.next<std::uint64_t>();
  if (!cell.is_valid()) throw Error("it is of no cell");
  const Extremes& own = head.extremes;
  if (own.low < -Tile::max_units || own.low > own.high || own.high > Tile::max_units ||
      std::min({own.rise, own.bend, own.least_cover, own.cover_rise, own.roughness}) < 0 ||
      own.least_cover > own.most_cover || own.most_cover > Tile::full_cover || own.roughness > Tile::full_roughness)
    throw Error("its bounds make no sense");
  return head;
}

}  // namespace

void Extremes::include(const Extremes& other) {
  for (const auto field : extreme_fields) {
    const bool least = field == &Extremes::low || field == &Extremes::least_cover;
    this->*field = least ? std::min(this->*field, other.*field) : std::max(this->*field, other.*field);
  }
}

// NOLINTBEGIN(modernize-min-max-use-initializer-list): a list would keep the loop from being vector code.
void Tile::measure() {
  Extremes all;
  for (int j = 0; j <= steps; ++j) {
    for (int k = index(0, j); k <= index(steps, j); ++k) {
      const std::int32_t own = cover[k];
      all.least_cover = std::min(all.least_cover, own);
      all.most_cover = std::max(all.most_cover, own);
      all.cover_rise =
          std::max(all.cover_rise, std::max(std::abs(cover[k + 1] - own), std::abs(cover[k + side] - own)));
      all.roughness = std::max<std::int32_t>(all.roughness, roughness[k]);

      const std::int32_t middle = heights[k];
      const std::int32_t left = heights[k - 1] - middle;
      const std::int32_t right = heights[k + 1] - middle;
      const std::int32_t below = heights[k - side] - middle;
      const std::int32_t above = heights[k + side] - middle;
      const std::int32_t twist = heights[k + side + 1] - middle - right - above;
      const std::int32_t down = std::min(std::min(left, right), std::min(below, above));
      const std::int32_t up = std::max(std::max(left, right), std::max(below, above));
      const std::int32_t bend = std::max(std::max(std::abs(left + right), std::abs(below + above)), std::abs(twist));
      // The height of a node with no cover is ignored.
      all.low = std::min(all.low, own > 0 ? middle + std::min(down, 0) : INT32_MAX);
      all.high = std::max(all.high, own > 0 ? middle + std::max(up, 0) : INT32_MIN);
      all.rise = std::max(all.rise, own > 0 ? std::max(-down, up) : 0);
      all.bend = std::max(all.bend, own > 0 ? bend : 0);
    }
  }
  head.extremes = all;
}
// NOLINTEND(modernize-min-max-use-initializer-list)

void Tile::adopt(int quadrant, const Tile* child, std::uint64_t digest) {
  head.children.at(quadrant) = digest;
  head.extremes.include(child != nullptr ? child->head.extremes : Extremes{.least_cover = 0});
  constexpr int half = steps / 2;
  for (int j = 0; j <= half && child != nullptr; ++j) {
    for (int i = 0; i <= half; ++i) {
      const int from = index(2 * i, 2 * j);
      const int to = index(quadrant % 2 * half + i, quadrant / 2 * half + j);
      heights[to] = child->heights[from];
      cover[to] = child->cover[from];
      roughness[to] = child->roughness[from];
    }
  }
}

std::string Tile::encode(const Compress& compress) const {
  std::string bytes;
  put(bytes, head.cell.face, head.cell.level, head.cell.i, head.cell.j);
  for (const auto field : extreme_fields) put(bytes, head.extremes.*field);
  for (const std::uint64_t child : head.children) put(bytes, child);
  pack(heights, side, 2, compress, bytes);
  pack({cover.begin(), cover.end()}, side, 1, compress, bytes);
  pack({roughness.begin(), roughness.end()}, side, 1, compress, bytes);
  return bytes;
}

Tile::Head Tile::decode_head(std::string_view bytes) {
  ByteReader fields(bytes);
  return read_head(fields);
}

Tile Tile::decode(std::string_view bytes, const Decompress& decompress) {
  ByteReader fields(bytes);
  Tile tile{.head = read_head(fields), .heights = unpack(fields, side, 2, -max_units, max_units, decompress)};
  std::ranges::copy(unpack(fields, side, 1, 0, full_cover, decompress), tile.cover.begin());
  std::ranges::copy(unpack(fields, side, 1, 0, full_roughness, decompress), tile.roughness.begin());
  if (!fields.at_end()) throw Error("it goes on past its end");
  return tile;
}

}  // namespace stillpoint::engine::elevation
