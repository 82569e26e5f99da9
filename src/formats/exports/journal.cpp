#include "formats/exports/journal.h"

#include "base/errors.h"
#include "base/little_endian.h"
#include "base/paths.h"
#include "formats/files/output_file.h"

namespace stillpoint::engine::tiles {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t header_bytes = sizeof(std::uint64_t);

}  // namespace

bool Journal::belongs_to(const fs::path& path, std::uint64_t job) {
  std::string bytes(header_bytes, '\0');
  return std::ifstream(path, std::ios::binary).read(bytes.data(), header_bytes) &&
         ByteReader(bytes).next<std::uint64_t>() == job;
}

Journal::Journal(fs::path path, std::uint64_t job, std::size_t record_bytes)
    : path_(std::move(path)), record_bytes_(record_bytes) {
  if (belongs_to(path_, job)) {
    size_ = (fs::file_size(path_) - header_bytes) / record_bytes;
  } else {
    std::ofstream(path_, std::ios::binary) << bytes_of(std::vector{job});
  }
  stream_.open(path_, std::ios::binary | std::ios::in | std::ios::out);
  if (stream_) return;
  throw_error("cannot write '{}': {}; choose a folder that you may write to", utf8(path_),
              std::generic_category().message(errno));
}

void Journal::add(std::string_view records) {
  stream_.seekp(static_cast<std::streamoff>(header_bytes + size_ * record_bytes_));
  if (!(stream_ << records << std::flush)) throw write_error(path_, errno, resume_advice);
  size_ += records.size() / record_bytes_;
}

void Journal::read(std::size_t first, void* to, std::size_t bytes) {
  stream_.seekg(static_cast<std::streamoff>(header_bytes + first * record_bytes_));
  if (!stream_.read(static_cast<char*>(to), static_cast<std::streamsize>(bytes)))
    throw_error<std::runtime_error>("reading '{}' failed", utf8(path_));
}

void Journal::remove() {
  stream_.close();
  fs::remove(path_);
}

}  // namespace stillpoint::engine::tiles
