#include "formats/elev/compression.h"

#include <zstd.h>

#include "stillpoint/error.h"

namespace stillpoint::engine::elevation {

std::string zstd_compress(std::span<const std::uint8_t> plain) {
  std::string frame(ZSTD_compressBound(plain.size()), '\0');
  const std::size_t size = ZSTD_compress(frame.data(), frame.size(), plain.data(), plain.size(), 1);
  if (ZSTD_isError(size) != 0) throw std::bad_alloc();
  frame.resize(size);
  return frame;
}

std::size_t zstd_decompress(std::string_view frame, std::span<std::uint8_t> plain) {
  const std::size_t size = ZSTD_decompress(plain.data(), plain.size(), frame.data(), frame.size());
  if (ZSTD_isError(size) != 0) throw Error("it does not decompress");
  return size;
}

}  // namespace stillpoint::engine::elevation
