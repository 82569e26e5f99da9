#include "net/client/downloads.h"

#include <set>
#include <sstream>

#include "base/paths.h"
#include "formats/files/output_file.h"
#include "net/protocol/model_files.h"
#include "net/transport/crypto.h"
#include "stillpoint/error.h"

namespace stillpoint::engine::client {
namespace {

/// Once this many bytes are in memory, no more files are fetched.
constexpr std::size_t max_bytes_in_memory = std::size_t{1} << 30;
constexpr std::uintmax_t max_cache_bytes = std::uintmax_t{1} << 30;
/// A smaller file counts as this size, which also bounds the number of cached files.
constexpr std::uintmax_t least_cached_size = 64 << 10;
/// This interval between fetches keeps well within the server's rate limit.
constexpr std::chrono::milliseconds fetch_interval{10};

}  // namespace

void Downloads::want(std::vector<std::string> hashes) {
  std::set<std::string> all;
  std::erase_if(hashes, [&](const std::string& hash) { return !net::is_sha256(hash) || !all.insert(hash).second; });
  wanted_ = std::move(hashes);
  const auto is_unwanted = [&](const auto& entry) { return !all.contains(entry.first); };
  std::erase_if(files_, is_unwanted);
  std::erase_if(missing_, is_unwanted);
  if (!fetch_pending_ && !all.contains(hash_)) hash_.clear();
}

std::shared_ptr<const std::string> Downloads::find(const std::string& hash) const {
  const auto found = files_.find(hash);
  return found == files_.end() ? nullptr : found->second;
}

bool Downloads::read_cached(const std::string& hash) {
  std::error_code ignored;
  if (cache_.empty() || std::filesystem::file_size(cache_ / hash, ignored) > protocol::max_packed_bytes) return false;
  std::ostringstream bytes;
  bytes << std::ifstream(cache_ / hash, std::ios::binary).rdbuf();
  if (net::sha256(bytes.view()) != hash) return false;
  std::filesystem::last_write_time(cache_ / hash, std::filesystem::file_time_type::clock::now(), ignored);
  files_[hash] = std::make_shared<std::string>(std::move(bytes).str());
  return true;
}

void Downloads::write_cached(const std::string& hash, const std::string& bytes) const {
  if (cache_.empty()) return;
  try {
    std::filesystem::create_directories(cache_);
    OutputFile file(cache_ / hash);
    file.stream() << bytes;
    file.commit(OutputFile::Wait::no);
  } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): the file can be downloaded again.
  }
  trim_cache();
}

void Downloads::trim_cache() const {
  // Other clients may share the folder, so a file can vanish at any step. Files whose names are not hashes belong to
  // the application, and are left alone.
  std::vector<std::tuple<std::filesystem::file_time_type, std::uintmax_t, std::filesystem::path>> files;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(cache_, error), end; !error && entry != end; entry.increment(error)) {
    std::error_code vanished;
    const std::uintmax_t size = entry->file_size(vanished);
    if (!vanished && net::is_sha256(utf8(entry->path().filename())))
      files.emplace_back(entry->last_write_time(vanished), std::max(size, least_cached_size), entry->path());
  }
  std::ranges::sort(files, std::greater());
  std::uintmax_t total = 0;
  for (const auto& [used, size, path] : files) {
    total += size;
    if (total > max_cache_bytes) std::filesystem::remove(path, error);
  }
}

std::optional<wire::Fetch> Downloads::next_request(Clock::time_point now) {
  if (fetch_pending_ || now < due_) return std::nullopt;
  std::size_t held = 0;
  for (auto hash = wanted_.begin(); hash != wanted_.end() && hash_.empty() && held < max_bytes_in_memory; ++hash) {
    if (missing_.contains(*hash) && now < missing_[*hash]) continue;
    if (files_.contains(*hash) || read_cached(*hash)) {
      held += files_[*hash]->size();
      continue;
    }
    hash_ = *hash;
    partial_ = {};
  }
  if (hash_.empty()) return std::nullopt;
  fetch_pending_ = true;
  due_ = now + fetch_interval;
  wire::Fetch fetch;
  fetch.set_hash(hash_);
  fetch.set_part(static_cast<std::uint32_t>(partial_.size() / protocol::part_bytes));
  return fetch;
}

void Downloads::receive(const wire::Part& part, Clock::time_point now) {
  if (!std::exchange(fetch_pending_, false) || part.hash() != hash_ ||
      part.part() != partial_.size() / protocol::part_bytes)
    throw Error("a part has come that was not asked for");
  if (part.missing()) {
    missing_[std::exchange(hash_, {})] = now + std::chrono::seconds(3);
    return;
  }
  if (part.content().size() > protocol::part_bytes || partial_.size() > protocol::max_packed_bytes)
    throw Error("a file is past the limit of 256 MiB, or a part past that of 128 KiB");
  partial_ += part.content();
  if (part.content().size() == protocol::part_bytes) return;
  if (net::sha256(partial_) != hash_) throw Error("a file is not what its hash says");
  write_cached(hash_, partial_);
  files_[std::exchange(hash_, {})] = std::make_shared<std::string>(std::exchange(partial_, {}));
}

}  // namespace stillpoint::engine::client
