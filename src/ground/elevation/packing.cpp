#include "ground/elevation/packing.h"

#include <algorithm>

#include "base/random.h"

namespace stillpoint::engine::elevation {
namespace {

constexpr std::size_t max_varint_bytes = 5;

/// Unsigned differences wrap around, so delta coding is reversible for any integers.
std::span<std::uint32_t> wrapping(std::vector<std::int32_t>& grid) {
  return {reinterpret_cast<std::uint32_t*>(grid.data()), grid.size()};
}

void take_differences(std::span<std::uint32_t> grid, int side) {
  for (std::size_t row = grid.size() - side; row > 0; row -= side) {
    for (int i = 0; i < side; ++i) grid[row + i] -= grid[row + i - side];
  }
  for (std::size_t row = 0; row < grid.size(); row += side) {
    for (int i = side - 1; i > 0; --i) grid[row + i] -= grid[row + i - 1];
  }
}

void prefix_sum(std::span<std::uint32_t> grid, int side) {
  for (std::size_t row = 0; row < grid.size(); row += side) {
    std::uint32_t sum = 0;
    for (int i = 0; i < side; ++i) {
      sum += grid[row + i];
      grid[row + i] = row == 0 ? sum : sum + grid[row + i - side];
    }
  }
}

}  // namespace

void pack(std::vector<std::int32_t> grid, int side, int order, const Compress& compress, std::string& bytes) {
  for (int round = 0; round < order; ++round) take_differences(wrapping(grid), side);
  std::vector<std::uint8_t> plain(max_varint_bytes * grid.size());
  std::uint8_t* end = plain.data();
  for (const std::uint32_t difference : wrapping(grid)) {
    std::uint32_t number = (difference << 1) ^ (0U - (difference >> 31));
    for (; number >= 0x80; number >>= 7) *end++ = static_cast<std::uint8_t>(number | 0x80);
    *end++ = static_cast<std::uint8_t>(number);
  }
  const std::string frame = compress({plain.data(), end});
  put(bytes, static_cast<std::uint32_t>(frame.size()));
  bytes += frame;
}

std::vector<std::int32_t> unpack(ByteReader& fields, int side, int order, std::int32_t low, std::int32_t high,
                                 const Decompress& decompress) {
  const std::string_view packed = fields.take(fields.next<std::uint32_t>());
  std::vector<std::int32_t> grid(static_cast<std::size_t>(side) * side);
  std::vector<std::uint8_t> plain(max_varint_bytes * grid.size());
  const std::size_t size = decompress(packed, plain);
  // `plain` has `max_varint_bytes` for each value, and the loop reads no more than that, so it stays in bounds.
  const std::uint8_t* next = plain.data();
  for (std::uint32_t& difference : wrapping(grid)) {
    std::uint32_t number = *next & 0x7FU;
    for (int shift = 7; *next++ >= 0x80 && shift < 32; shift += 7) number |= (*next & 0x7FU) << shift;
    difference = (number >> 1) ^ (0U - (number & 1));
  }
  if (next != plain.data() + size) throw Error("it has the wrong number of samples");
  for (int round = 0; round < order; ++round) prefix_sum(wrapping(grid), side);
  std::int32_t least = high;
  std::int32_t most = low;
  for (const std::int32_t value : grid) {
    least = std::min(least, value);
    most = std::max(most, value);
  }
  if (least < low || most > high) throw Error("it has a sample past its limits");
  return grid;
}

std::uint64_t digest_of(std::string_view bytes) {
  Hasher digest;
  for (std::size_t start = 0; start < bytes.size(); start += 8) {
    std::uint64_t word = 0;
    std::memcpy(&word, &bytes[start], std::min<std::size_t>(8, bytes.size() - start));
    digest.add_bits(word);
  }
  return digest.add_bits(bytes.size()).value() | 1;
}

}  // namespace stillpoint::engine::elevation
