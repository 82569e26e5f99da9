#include "cli/options/net/connection.h"

#include <csignal>

#include <sys/resource.h>

#include "base/errors.h"
#include "base/paths.h"
#include "formats/text/numbers.h"

namespace stillpoint::engine::app {
namespace {

std::string read_token(const std::string& path) {
  std::ifstream stream = open_input(path);
  TextInput input(stream, path, 1024);
  std::string token;
  for (std::string line; input.read_line(line);) {
    if (!token.empty() && !trimmed(line).empty())
      input.fail(input.line_number(), "there is more than a token: keep the token alone");
    token += trimmed(line);
  }
  if (token.empty()) throw_error("'{}' has no token: put in it what `stillpoint token add` prints", path);
  return token;
}

/// Follows the XDG Base Directory rules, which ignore a relative path. The result is empty if there is no such folder.
std::filesystem::path cache_folder() {
  for (const auto& [variable, below] : {std::pair("XDG_CACHE_HOME", "stillpoint"), {"HOME", ".cache/stillpoint"}}) {
    if (const char* const folder = std::getenv(variable); folder != nullptr && *folder == '/')
      return std::filesystem::path(folder) / below;
  }
  return {};
}

}  // namespace

client::Options ConnectionOptions::resolve() const {
  if (!url) throw Error("give the server's URL, as in --connect http://127.0.0.1:7420");
  return {{token_file ? read_token(*token_file) : "", *name, *ca_file, utf8(cache_folder())}, *url};
}

void prepare_for_sockets() {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = std::max(files.rlim_cur, std::min<rlim_t>(files.rlim_max, 65536));
  setrlimit(RLIMIT_NOFILE, &files);
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGPIPE, SIG_IGN);
}

}  // namespace stillpoint::engine::app
