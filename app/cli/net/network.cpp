#include "cli/net/network.h"

#include <csignal>

#include <fmt/format.h>
#include <sys/resource.h>

#include "base/text_input.h"
#include "cli/option_values.h"
#include "formats/text/numbers.h"
#include "stillpoint/error.h"

namespace stillpoint::engine::app {
namespace {

std::string token_in(const std::string& path) {
  std::ifstream stream = open_input(path);
  TextInput input(stream, path, 1024);
  std::string token;
  for (std::string line; input.read_line(line);) {
    if (!token.empty() && !trimmed(line).empty())
      input.fail(input.line_number(), "there is more than a token: keep the token alone");
    token += trimmed(line);
  }
  if (token.empty()) throw Error(fmt::format("'{}' has no token: put in it what `stillpoint token add` prints", path));
  return token;
}

std::filesystem::path cache_folder() {
  for (const auto& [variable, below] : {std::pair("XDG_CACHE_HOME", "stillpoint"), {"HOME", ".cache/stillpoint"}}) {
    if (const char* const folder = std::getenv(variable); folder != nullptr && *folder == '/')
      return std::filesystem::path(folder) / below;
  }
  return {};
}

}  // namespace

client::Options client_options(const Arguments& arguments) {
  if (!arguments.connect) throw Error("give the server's URL, as in --connect http://127.0.0.1:7420");
  return {*arguments.connect, arguments.token_file ? token_in(*arguments.token_file) : "", arguments.name.value_or(""),
          arguments.ca_file.value_or(""), cache_folder()};
}

std::optional<cluster::Options> cluster_options(const Arguments& arguments) {
  if (!arguments.nats) {
    if (arguments.cluster || arguments.nats_creds || arguments.nats_ca || arguments.nats_cert || arguments.nats_key ||
        arguments.replicas || arguments.stream_bytes || arguments.region_size || arguments.log_bytes)
      throw Error("a cluster's flags go with --nats: give its URL too");
    return std::nullopt;
  }
  std::signal(SIGPIPE, SIG_IGN);
  cluster::Options options{*arguments.nats};
  options.name = arguments.cluster.value_or(options.name);
  options.credentials = arguments.nats_creds.value_or("");
  options.authorities = arguments.nats_ca.value_or("");
  options.certificate = arguments.nats_cert.value_or("");
  options.key = arguments.nats_key.value_or("");
  if (arguments.replicas) options.replicas = static_cast<int>(integer("--replicas", arguments.replicas, 3, 1, 5));
  if (arguments.stream_bytes)
    options.stream_bytes = integer("--stream-bytes", arguments.stream_bytes, 0, 1 << 20, 1'000'000'000'000'000);
  if (arguments.region_size) options.region_size = integer("--region-size", arguments.region_size, 0, 1, 1'000'000'000);
  if (arguments.log_bytes) options.log_bytes = integer("--log-bytes", arguments.log_bytes, 0, 1000, 1'000'000'000'000);
  return options;
}

void prepare_process() {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = std::max(files.rlim_cur, std::min<rlim_t>(files.rlim_max, 65536));
  setrlimit(RLIMIT_NOFILE, &files);
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGPIPE, SIG_IGN);
}

}  // namespace stillpoint::engine::app
