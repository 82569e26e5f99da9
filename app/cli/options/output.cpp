#include "cli/options/output.h"

#include <algorithm>
#include <fstream>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/errors.h"
#include "base/paths.h"
#include "formats/files/output_file.h"
#include "world/file/world_file.h"

namespace stillpoint::engine::app {
namespace {

/// Returns enough bytes for the header of every kind of output, or none if the file cannot be read.
std::string start_of_file(const std::filesystem::path& path) {
  std::string bytes(4096, '\0');
  std::ifstream stream(path, std::ios::binary);
  bytes.resize(stream.read(bytes.data(), std::ssize(bytes)).gcount());
  return bytes;
}

}  // namespace

std::size_t check_output(std::string_view option, const std::filesystem::path& path,
                         std::initializer_list<std::string_view> extensions) {
  OutputFile::check(path);
  std::string extension = utf8(path.extension());
  for (char& letter : extension) letter = static_cast<char>(letter | 0x20);
  const auto* const found = std::ranges::find(extensions, extension);
  if (found != extensions.end()) return found - extensions.begin();
  // A name with no extension, such as /dev/stdout, is accepted if the command has only one format.
  if (extension.empty() && extensions.size() == 1) return 0;
  throw_error("{} is '{}': give a name that ends in {}", option, utf8(path), fmt::join(std::span(extensions), " or "));
}

void check_new(const std::string& path, bool force) {
  if (std::error_code ignored; !force && std::filesystem::is_regular_file(path_from_utf8(path), ignored))
    throw_error("'{}' exists: choose another name, or add --force to overwrite it", path);
}

bool is_earlier_output(const std::filesystem::path& path, const OutputKind& kind) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored) && kind.matches(start_of_file(path));
}

OutputGuard::OutputGuard(const OutputOptions& output, const WorldOptions& source, const World& world)
    : force_(output.force), inputs_(world.files()) {
  if (!is_preset_name(*source.name)) add_input(*source.name);
  if (source.saved) add_input(*source.saved);
}

void OutputGuard::check(const std::filesystem::path& path, const OutputKind& kind) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  const fs::file_status status = fs::status(path, ignored);
  // A device or a pipe holds nothing that could be lost.
  if (fs::is_other(status)) return;
  if (!outputs_.insert(fs::weakly_canonical(fs::absolute(path), ignored)).second)
    throw_error("two outputs would be written to '{}': give each a name of its own", utf8(path));
  if (force_ || !fs::is_regular_file(status)) return;

  const auto overwrite_error = [&](std::string_view reason) {
    return Error(fmt::format("'{}' {}: choose another name, or add --force to overwrite it", utf8(path), reason));
  };
  if (std::ranges::any_of(inputs_, [&](const fs::path& input) { return fs::equivalent(input, path, ignored); }))
    throw overwrite_error("is an input of this command");
  if ((status.permissions() & fs::perms::owner_write) == fs::perms::none) throw overwrite_error("is write-protected");
  if (fs::file_size(path, ignored) != 0 && !is_earlier_output(path, kind))
    throw overwrite_error(fmt::format("exists, and is not an earlier {} from this command", kind.description));
}

}  // namespace stillpoint::engine::app
