#include "cli/outputs.h"

#include <algorithm>
#include <fstream>

#include <fmt/format.h>

#include "base/paths.h"
#include "stillpoint/error.h"
#include "world/file/world_file.h"

namespace stillpoint::engine::app {
namespace {

/// Enough for the header of every kind of output. It is empty if the file cannot be read.
std::string start_of_file(const std::filesystem::path& path) {
  std::string bytes(4096, '\0');
  std::ifstream stream(path, std::ios::binary);
  bytes.resize(stream.read(bytes.data(), std::ssize(bytes)).gcount());
  return bytes;
}

}  // namespace

bool is_earlier_output(const std::filesystem::path& path, const OutputKind& kind) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored) && kind.matches(start_of_file(path));
}

OutputGuard::OutputGuard(const Arguments& arguments) : force_(arguments.force) {}

OutputGuard::OutputGuard(const Arguments& arguments, const World& world)
    : force_(arguments.force), inputs_(world.files()) {
  if (!is_preset_name(arguments.world)) inputs_.emplace_back(arguments.world);
  if (arguments.poses) inputs_.emplace_back(*arguments.poses);
}

void OutputGuard::check(const std::filesystem::path& path, const OutputKind& kind) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  const fs::file_status status = fs::status(path, ignored);
  // A device or a pipe holds nothing that could be lost.
  if (fs::is_other(status)) return;
  if (!outputs_.insert(fs::weakly_canonical(fs::absolute(path), ignored)).second)
    throw Error(fmt::format("two outputs would be written to '{}': give each a name of its own", utf8(path)));
  if (force_ || !fs::is_regular_file(status)) return;

  const auto refusal = [&](std::string_view reason) {
    return Error(fmt::format("'{}' {}: choose another name, or add --force to overwrite it", utf8(path), reason));
  };
  if (std::ranges::any_of(inputs_, [&](const fs::path& input) { return fs::equivalent(input, path, ignored); }))
    throw refusal("is an input of this command");
  if ((status.permissions() & fs::perms::owner_write) == fs::perms::none) throw refusal("is write-protected");
  if (fs::file_size(path, ignored) != 0 && !is_earlier_output(path, kind))
    throw refusal(fmt::format("exists, and is not an earlier {} from this command", kind.description));
}

}  // namespace stillpoint::engine::app
