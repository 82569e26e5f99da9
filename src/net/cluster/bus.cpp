#include "net/cluster/bus.h"

#include <algorithm>
#include <vector>

#include <fmt/format.h>

#include "base/errors.h"
#include "base/text_input.h"
#include "formats/text/numbers.h"
#include "net/cluster/libnats.h"
#include "net/transport/address.h"

namespace stillpoint::engine::cluster {
namespace {

/// Room for the headers that JetStream adds.
constexpr std::size_t header_bytes = 4096;

struct Servers {
  std::vector<std::string> urls;
  std::string shown;  ///< The addresses without their credentials, for messages.
  bool tls = false;
};

Servers parse_servers(std::string_view text) {
  Servers servers;
  for (std::size_t at = 0; at <= text.size();) {
    const std::size_t end = std::min(text.find(',', at), text.size());
    std::string_view url = trimmed(text.substr(at, end - at));
    at = end + 1;
    servers.urls.emplace_back(url);
    servers.tls |= url.starts_with("tls://");
    if (url.starts_with("tls://") || url.starts_with("nats://")) url.remove_prefix(url.find("://") + 3);
    const bool other_scheme = url.find("://") != std::string_view::npos;
    url.remove_prefix(url.rfind('@') + 1);
    try {
      if (other_scheme || !net::Address::parse("", url).path.empty()) throw Error("");
    } catch (const Error&) {
      throw Error("--nats is no URL of NATS: write it like nats://127.0.0.1:4222, with commas between several");
    }
    servers.shown += fmt::format("{}{}", servers.shown.empty() ? "" : ", ", url);
  }
  return servers;
}

void set_credentials(natsOptions* settings, const std::string& path) {
  std::ifstream stream = open_input(path);
  TextInput input(stream, path, 65536);
  std::vector<std::string> lines;
  for (std::string line; input.read_line(line) && lines.size() < 100;) {
    if (!trimmed(line).empty()) lines.emplace_back(trimmed(line));
  }
  if (std::ranges::any_of(lines, [](const auto& line) { return line.find("BEGIN NATS USER JWT") != line.npos; })) {
    natsOptions_SetUserCredentialsFromFiles(settings, path.c_str(), nullptr);
    return;
  }
  if (lines.size() != 1)
    throw_error("'{}' has no credentials: give a .creds file, or one line with USER:PASSWORD or a token", path);
  const std::size_t colon = lines[0].find(':');
  colon == std::string::npos
      ? natsOptions_SetToken(settings, lines[0].c_str())
      : natsOptions_SetUserInfo(settings, lines[0].substr(0, colon).c_str(), lines[0].substr(colon + 1).c_str());
}

void set_tls(natsOptions* settings, const Options& options) {
  if (const natsStatus status = natsOptions_SetSecure(settings, true); status != NATS_OK)
    throw_error("libnats cannot speak TLS ({}): install a build of it that can", reason_for(status));
  if (!options.authorities.empty() &&
      natsOptions_LoadCATrustedCertificates(settings, options.authorities.c_str()) != NATS_OK)
    throw_error("cannot read certificates from '{}': give a PEM file", options.authorities);
  if (options.certificate.empty() != options.key.empty())
    throw Error("--nats-cert and --nats-key go together: give both");
  if (!options.key.empty() &&
      natsOptions_LoadCertificatesChain(settings, options.certificate.c_str(), options.key.c_str()) != NATS_OK)
    throw_error("'{}' and '{}' are no certificate and its key: give PEM files, with no password", options.certificate,
                options.key);
}

}  // namespace

Bus::Bus(const Options& options, Sending sending) : options_(options) {
  if (options.name.empty() || options.name.size() > 32 ||
      options.name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") != std::string::npos)
    throw Error("a cluster's name is 1 to 32 small letters, digits and hyphens");
  const Servers servers = parse_servers(options.urls);
  natsOptions* settings = nullptr;
  if (natsOptions_Create(&settings) != NATS_OK) throw std::bad_alloc();
  const Owned<natsOptions, natsOptions_Destroy> own(settings);
  std::vector<const char*> urls(servers.urls.size());
  std::ranges::transform(servers.urls, urls.begin(), [](const std::string& url) { return url.c_str(); });
  natsOptions_SetServers(settings, urls.data(), static_cast<int>(urls.size()));
  natsOptions_SetName(settings, "stillpoint");
  natsOptions_SetNoEcho(settings, true);
  natsOptions_SetSendAsap(settings, sending == Sending::immediate);
  natsOptions_SetMaxReconnect(settings, -1);
  natsOptions_SetReconnectWait(settings, 250);
  // The library abandons a server that hangs after three seconds.
  natsOptions_SetPingInterval(settings, 1000);
  natsOptions_SetMaxPingsOut(settings, 2);
  natsOptions_SetWriteDeadline(settings, 2000);
  natsOptions_SetReconnectBufSize(settings, 1);
  natsOptions_SetFailRequestsOnDisconnect(settings, true);
  // Without a handler, the library prints each message that a slow reader loses. Lost records of the log are fetched
  // again.
  natsOptions_SetErrorHandler(settings, [](natsConnection*, natsSubscription*, natsStatus, void*) {}, nullptr);
  if (!options.credentials.empty()) set_credentials(settings, options.credentials);
  if (servers.tls || !(options.authorities + options.certificate + options.key).empty()) set_tls(settings, options);

  natsConnection* connection = nullptr;
  const natsStatus status = natsConnection_Connect(&connection, settings);
  const std::string failure = fmt::format("cannot connect to NATS at {}: {}", servers.shown, reason_for(status));
  if (status == NATS_CONNECTION_AUTH_FAILED) throw Error(failure + ". Check --nats-creds");
  if (status == NATS_SSL_ERROR || status == NATS_SECURE_CONNECTION_WANTED || status == NATS_SECURE_CONNECTION_REQUIRED)
    throw Error(failure + ". Check the URL's scheme and host, --nats-ca and --nats-cert");
  if (status != NATS_OK) throw Outage(failure + ". Is nats-server running there?");
  connection_.reset(connection, natsConnection_Destroy);
}

std::string Bus::subject(std::string_view rest) const { return fmt::format("stillpoint.{}.{}", options_.name, rest); }

void Bus::check_open() const {
  if (!natsConnection_IsClosed(handle())) return;
  const char* reason = "";
  natsConnection_GetLastError(handle(), &reason);
  throw Outage(
      fmt::format("NATS has closed the connection for good ({}): check --nats-creds, and start again", reason));
}

std::size_t Bus::max_bytes() const {
  return std::max<std::size_t>(natsConnection_GetMaxPayload(handle()), 2 * header_bytes) - header_bytes;
}

std::uint64_t Bus::arrivals() const {
  natsStatistics* statistics = nullptr;
  if (natsStatistics_Create(&statistics) != NATS_OK) throw std::bad_alloc();
  const Owned<natsStatistics, natsStatistics_Destroy> own(statistics);
  std::uint64_t count = 0;
  natsConnection_GetStats(handle(), statistics);
  natsStatistics_GetCounts(statistics, &count, nullptr, nullptr, nullptr, nullptr);
  return count;
}

void Bus::publish(const std::string& subject, std::string_view bytes, const std::string& reply) const {
  const auto size = static_cast<int>(bytes.size());
  // NOLINTBEGIN(bugprone-suspicious-stringview-data-usage): the size goes with it.
  reply.empty() ? natsConnection_Publish(handle(), subject.c_str(), bytes.data(), size)
                : natsConnection_PublishRequest(handle(), subject.c_str(), reply.c_str(), bytes.data(), size);
  // NOLINTEND(bugprone-suspicious-stringview-data-usage)
}

void Bus::publish_after(const std::string& subject, std::string_view bytes, std::uint64_t last,
                        const std::string& reply) const {
  natsMsg* message = nullptr;
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage)
  if (natsMsg_Create(&message, subject.c_str(), reply.empty() ? nullptr : reply.c_str(), bytes.data(),
                     static_cast<int>(bytes.size())) != NATS_OK)
    return;
  const OwnedMessage own(message);
  if (natsMsgHeader_Set(message, "Nats-Expected-Last-Subject-Sequence", std::to_string(last).c_str()) == NATS_OK)
    natsConnection_PublishMsg(handle(), message);
}

Bus::Subscription::Subscription(const Bus& bus, const std::string& subject) {
  natsSubscription* subscription = nullptr;
  if (const natsStatus status = natsConnection_SubscribeSync(&subscription, bus.handle(), subject.c_str());
      status != NATS_OK)
    throw Outage("the connection to NATS has ended for good: " + reason_for(status));
  subscription_.reset(subscription, natsSubscription_Destroy);
}

std::optional<Message> Bus::Subscription::take(std::chrono::milliseconds timeout) {
  natsSubscription* const subscription = subscription_.get();
  // Checking the queue first avoids a timeout, for which the library would format an error message.
  if (std::uint64_t waiting = 0;
      timeout.count() == 0 && (natsSubscription_QueuedMsgs(subscription, &waiting) != NATS_OK || waiting == 0))
    return std::nullopt;
  natsMsg* message = nullptr;
  const natsStatus status = natsSubscription_NextMsg(&message, subscription, timeout.count());
  const OwnedMessage own(message);
  if (status == NATS_NO_RESPONDERS || status == NATS_SLOW_CONSUMER) return Message{};
  if (status != NATS_OK && status != NATS_TIMEOUT) nats_Sleep(timeout.count());
  if (status != NATS_OK) return std::nullopt;
  const char* sequence = "0";
  if (natsMsgHeader_Get(message, "Nats-Sequence", &sequence) != NATS_OK) sequence = "0";
  return Message{bytes_of(message), std::strtoull(sequence, nullptr, 10), natsMsg_GetSubject(message)};
}

}  // namespace stillpoint::engine::cluster
