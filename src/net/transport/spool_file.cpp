#include "net/transport/spool_file.h"

#include <stdexcept>

#include "base/paths.h"
#include "net/transport/crypto.h"

namespace stillpoint::engine::net {

SpoolFile::SpoolFile(const std::filesystem::path& folder) {
  const std::filesystem::path path = folder / (".stillpoint-upload-" + random_hex(8));
  stream_.open(path, std::ios::in | std::ios::out | std::ios::trunc | std::ios::binary);
  if (!stream_) throw std::runtime_error("cannot make a file for an upload in '" + utf8(folder) + "'");
  std::filesystem::remove(path);
}

bool SpoolFile::append(std::string_view bytes) {
  size_ += bytes.size();
  return static_cast<bool>(stream_ << bytes << std::flush);
}

std::string SpoolFile::read() {
  std::string bytes(size_, '\0');
  if (!stream_.seekg(0).read(bytes.data(), static_cast<std::streamsize>(size_)))
    throw std::runtime_error("an upload cannot be read back from the disk");
  return bytes;
}

}  // namespace stillpoint::engine::net
