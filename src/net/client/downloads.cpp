#include "net/client/downloads.h"

#include <set>
#include <sstream>

#include "base/paths.h"
#include "formats/files/output_file.h"
#include "net/protocol/model_files.h"
#include "net/transport/secrets.h"
#include "stillpoint/error.h"

namespace stillpoint::engine::client {
namespace {

/// With this much in memory, the rest wait.
constexpr std::size_t max_held = std::size_t{1} << 30;
constexpr std::uintmax_t max_cached = std::uintmax_t{1} << 30;
/// A small file counts as this much, so that their number is bounded too.
constexpr std::uintmax_t least_cached_size = 64 << 10;
/// Well within the server's limit on messages.
constexpr std::chrono::milliseconds download_pause{10};

}  // namespace

void Downloads::want(std::vector<std::string> hashes) {
  std::set<std::string> all;
  std::erase_if(hashes, [&](const std::string& hash) { return !net::is_sha256(hash) || !all.insert(hash).second; });
  wanted_ = std::move(hashes);
  const auto is_unwanted = [&](const auto& entry) { return !all.contains(entry.first); };
  std::erase_if(files_, is_unwanted);
  std::erase_if(missing_, is_unwanted);
  if (!asked_ && !all.contains(hash_)) hash_.clear();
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
  } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): it is fetched again the next time.
  }
  trim_cache();
}

void Downloads::trim_cache() const {
  // Other clients may be using the folder, so a file can vanish at any step. The host's own files are left alone.
  std::vector<std::tuple<std::filesystem::file_time_type, std::uintmax_t, std::filesystem::path>> files;
  std::error_code ended;
  for (std::filesystem::directory_iterator entry(cache_, ended), end; !ended && entry != end; entry.increment(ended)) {
    std::error_code gone;
    const std::uintmax_t size = entry->file_size(gone);
    if (!gone && net::is_sha256(utf8(entry->path().filename())))
      files.emplace_back(entry->last_write_time(gone), std::max(size, least_cached_size), entry->path());
  }
  std::ranges::sort(files, std::greater());
  std::uintmax_t total = 0;
  for (const auto& [used, size, path] : files) {
    total += size;
    if (total > max_cached) std::filesystem::remove(path, ended);
  }
}

std::optional<wire::Fetch> Downloads::next(Clock::time_point now) {
  if (asked_ || now < due_) return std::nullopt;
  std::size_t held = 0;
  for (auto hash = wanted_.begin(); hash != wanted_.end() && hash_.empty() && held < max_held; ++hash) {
    if (missing_.contains(*hash) && now < missing_[*hash]) continue;
    if (files_.contains(*hash) || read_cached(*hash)) {
      held += files_[*hash]->size();
      continue;
    }
    hash_ = *hash;
    coming_ = {};
  }
  if (hash_.empty()) return std::nullopt;
  asked_ = true;
  due_ = now + download_pause;
  wire::Fetch fetch;
  fetch.set_hash(hash_);
  fetch.set_part(static_cast<std::uint32_t>(coming_.size() / protocol::part_bytes));
  return fetch;
}

void Downloads::take(const wire::Part& part, Clock::time_point now) {
  if (!std::exchange(asked_, false) || part.hash() != hash_ || part.part() != coming_.size() / protocol::part_bytes)
    throw Error("a part has come that was not asked for");
  if (part.missing()) {
    missing_[std::exchange(hash_, {})] = now + std::chrono::seconds(3);
    return;
  }
  if (part.content().size() > protocol::part_bytes || coming_.size() > protocol::max_packed_bytes)
    throw Error("a file is past the limit of 256 MiB, or a part past that of 128 KiB");
  coming_ += part.content();
  if (part.content().size() == protocol::part_bytes) return;
  if (net::sha256(coming_) != hash_) throw Error("a file is not what its hash says");
  write_cached(hash_, coming_);
  files_[std::exchange(hash_, {})] = std::make_shared<std::string>(std::exchange(coming_, {}));
}

}  // namespace stillpoint::engine::client
