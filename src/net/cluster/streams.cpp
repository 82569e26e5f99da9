#include "net/cluster/streams.h"

#include <algorithm>
#include <thread>

#include <fmt/format.h>

#include "base/errors.h"
#include "net/cluster/libnats.h"
#include "net/transport/crypto.h"
#include "net/transport/websocket.h"

namespace stillpoint::engine::cluster {
namespace {

using std::chrono::milliseconds;

/// Nothing answers while NATS elects a leader, so retrying soon is better than waiting.
constexpr milliseconds short_wait{500};
constexpr milliseconds long_wait{5000};
/// NATS servers that have just started take up to 9 s to elect a leader.
constexpr milliseconds setup_timeout{25000};

/// From 2.11 on, NATS refuses a compare-and-set with this code while an earlier write to the subject is being
/// replicated. Older versions of libnats have no name for it.
constexpr int concurrent_write_code = 10164;
/// These limits are for an account that requires one on every stream. A lease takes about 150 bytes, and a world has at
/// most 1,024.
constexpr std::int64_t default_stream_bytes = std::int64_t{1} << 30;
constexpr std::int64_t lease_bytes = std::int64_t{512} << 10;

constexpr std::string_view single_replica_advice =
    "A lone NATS server acknowledges a write up to two minutes before it is on the disk, unless its sync_interval is "
    "'always'. Run three NATS servers, or accept that with --replicas 1";

using StreamInfo = Owned<jsStreamInfo, jsStreamInfo_Destroy>;

void check(natsStatus status) {
  if (status != NATS_OK) throw Outage("NATS: " + reason_for(status));
}

std::optional<std::uint64_t> publish(jsCtx* context, const std::string& subject, std::string_view bytes,
                                     std::optional<std::uint64_t> last) {
  jsPubOptions options;
  jsPubOptions_Init(&options);
  options.MaxWait = (bytes.size() > 4096 ? long_wait : short_wait).count();
  options.ExpectLastSubjectSeq = last.value_or(0);
  options.ExpectNoMessage = last == 0;
  jsPubAck* ack = nullptr;
  jsErrCode code = JSBadRequestErr;
  const natsStatus status =
      // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the size goes with it.
      js_Publish(&ack, context, subject.c_str(), bytes.data(), static_cast<int>(bytes.size()), &options, &code);
  const Owned<jsPubAck, jsPubAck_Destroy> own(ack);
  if (code == JSStreamWrongLastSequenceErr || static_cast<int>(code) == concurrent_write_code) return std::nullopt;
  check(status);
  return ack->Sequence;
}

/// The default size limit, lowered to a share of the account's storage.
std::int64_t stream_bytes_within_account(jsCtx* context, int replicas, double share) {
  jsAccountInfo* account = nullptr;
  check(js_GetAccountInfo(&account, context, nullptr, nullptr));
  const Owned<jsAccountInfo, jsAccountInfo_Destroy> own(account);
  jsAccountLimits limits = account->Limits;
  for (const jsTier* const tier : std::span(account->Tiers, account->TiersLen)) {
    if (tier->Name == fmt::format("R{}", replicas)) limits = tier->Limits;
  }
  std::int64_t bytes = default_stream_bytes;
  if (limits.MaxStore > 0)
    bytes = std::min(bytes, static_cast<std::int64_t>(share * static_cast<double>(limits.MaxStore) / replicas));
  if (limits.StoreMaxStreamBytes > 0) bytes = std::min(bytes, limits.StoreMaxStreamBytes);
  return bytes;
}

/// Throws an `Error` for a refusal that would only be repeated, and an `Outage` for any other failure.
void check_setup(natsStatus status, jsErrCode code) {
  if (status == NATS_NO_RESPONDERS || code == JSNotEnabledErr || code == JSNotEnabledForAccountErr)
    throw Error("NATS has no JetStream for this account: start nats-server with -js");
  if (code == JSStreamReplicasNotSupportedErr)
    throw_error("NATS is a single server, so it can keep only one replica. {}", single_replica_advice);
  if (code == JSAccountResourcesExceededErr || code == JSStorageResourcesExceededErr ||
      code == JSStreamMaxStreamBytesExceededErr) {
    throw_error(
        "NATS has no room for the cluster's streams ({}): give a smaller --stream-bytes, or raise "
        "the limits in NATS",
        reason_for(status));
  }
  if (code == JSMaximumStreamsLimitErr)
    throw Error("the NATS account may have no more streams, and a cluster needs four: raise its limit");
  // NATS servers that are still starting give the same answer as those that are missing.
  if (code == JSClusterNoPeersErr)
    throw Outage(fmt::format("NATS: {}. Each replica needs a NATS server with room for it", reason_for(status)));
  check(status);
}

StreamInfo find_or_add(jsCtx* context, jsStreamConfig config, const Options& options, bool create, double share) {
  jsStreamInfo* info = nullptr;
  jsErrCode code = JSBadRequestErr;
  natsStatus status = js_GetStreamInfo(&info, context, config.Name, nullptr, &code);
  if (status == NATS_NOT_FOUND) {
    if (!create) throw_error("NATS has no cluster '{}': check --cluster, or serve a world there first", options.name);
    config.Replicas = options.replicas;
    if (options.stream_bytes > 0) config.MaxBytes = options.stream_bytes;
    status = js_AddStream(&info, context, &config, nullptr, &code);
    if (code == JSStreamMaxBytesRequiredErr) {
      // The streams of a cluster of version 1 leave less room for the one that it gains.
      for (const double part : {share, share / 2}) {
        config.MaxBytes = stream_bytes_within_account(context, options.replicas, part);
        status = js_AddStream(&info, context, &config, nullptr, &code);
        if (status == NATS_OK) break;
      }
    }
  }
  StreamInfo own(info);
  check_setup(status, code);
  if (options.stream_bytes == 0 || info->Config->MaxBytes == options.stream_bytes) return own;
  // NATS would meet a lower limit by deleting the oldest messages.
  if (std::cmp_less(options.stream_bytes, 2 * info->State.Bytes)) {
    throw_error("the stream {} holds {} bytes: give a --stream-bytes of at least twice that", config.Name,
                info->State.Bytes);
  }
  info->Config->MaxBytes = options.stream_bytes;
  jsStreamInfo* updated = nullptr;
  status = js_UpdateStream(&updated, context, info->Config, nullptr, &code);
  own.reset(updated);
  check_setup(status, code);
  return own;
}

}  // namespace

struct Streams::State {
  Owned<jsCtx, jsCtx_Destroy> quick;
  Owned<jsCtx, jsCtx_Destroy> patient;
  Owned<kvStore, kvStore_Destroy> leases;
};

Streams::Streams(const Bus& bus, bool create) : bus_(bus), state_(std::make_unique<State>()) {
  for (const auto& [own, wait] : {std::pair(&state_->quick, short_wait), {&state_->patient, long_wait / 2}}) {
    jsOptions options;
    jsOptions_Init(&options);
    options.Wait = wait.count();
    jsCtx* context = nullptr;
    check(natsConnection_JetStream(&context, bus.handle(), &options));
    own->reset(context);
  }
  for (const net::Clock::time_point limit = net::Clock::now() + setup_timeout;;) {
    try {
      open(create);
      return;
    } catch (const Outage&) {
      if (net::Clock::now() > limit) throw;
      std::this_thread::sleep_for(milliseconds(200));
    }
  }
}

Streams::~Streams() = default;

void Streams::check_replicas() const {
  const Options& options = bus_.options();
  if (replicas_ >= options.replicas) return;
  const std::string advice =
      replicas_ == 1 ? std::string(single_replica_advice) : fmt::format("Accept that with --replicas {}", replicas_);
  throw_error("the cluster '{}' has {} of the {} replicas that it needs. {}", options.name, replicas_, options.replicas,
              advice);
}

std::string Streams::name_of(Stream stream) const {
  return fmt::format("stillpoint_{}_{}", bus_.options().name,
                     std::array{"log", "snapshots", "changes"}.at(static_cast<int>(stream)));
}

std::string Streams::bucket() const { return fmt::format("stillpoint_{}_leases", bus_.options().name); }

void Streams::open(bool create) {
  for (const Stream stream : {Stream::log, Stream::snapshots, Stream::changes}) {
    const std::string name = name_of(stream);
    const std::string subject = stream == Stream::snapshots ? bus_.subject("snapshots") : log_subject(">", stream);
    const std::string feed = feed_subject();
    const char* subjects = subject.c_str();
    jsRePublish again{subjects, feed.c_str(), false};
    jsStreamConfig config;
    jsStreamConfig_Init(&config);
    config.Name = name.c_str();
    config.Subjects = &subjects;
    config.SubjectsLen = 1;
    config.Discard = js_DiscardNew;
    config.AllowDirect = true;
    config.RePublish = stream == Stream::log ? &again : nullptr;
    // A cluster of version 1 has no stream of changes yet.
    Options options = bus_.options();
    if (stream == Stream::changes) options.replicas = replicas_;
    const StreamInfo info = find_or_add(state_->patient.get(), config, options, create || stream == Stream::changes,
                                        stream == Stream::snapshots ? 0.4 : 0.25);
    const std::uint64_t capacity =
        info->Config->MaxBytes > 0 ? static_cast<std::uint64_t>(info->Config->MaxBytes) : UINT64_MAX;
    if (stream == Stream::changes) changes_capacity_ = capacity;
    if (stream != Stream::log) continue;
    replicas_ = static_cast<int>(info->Config->Replicas);
    log_capacity_ = capacity;
  }
  const std::string name = bucket();
  kvStore* leases = nullptr;
  natsStatus status = js_KeyValue(&leases, state_->quick.get(), name.c_str());
  if (status == NATS_NOT_FOUND) {
    kvConfig config;
    kvConfig_Init(&config);
    config.Bucket = name.c_str();
    config.Replicas = replicas_;
    if (log_capacity_ != UINT64_MAX) config.MaxBytes = lease_bytes;
    status = js_CreateKeyValue(&leases, state_->quick.get(), &config);
  }
  check(status);
  state_->leases.reset(leases);
  // A new stream takes no record until it has a leader.
  std::ignore = append("probe", "");
  std::ignore = span(Stream::changes);
}

std::optional<std::uint64_t> Streams::append(std::string_view topic, std::string_view bytes,
                                             std::optional<std::uint64_t> last, Stream stream) const {
  return publish(state_->quick.get(), log_subject(topic, stream), bytes, last);
}

std::uint64_t Streams::append_to_snapshots(std::string_view bytes) const {
  return publish(state_->patient.get(), bus_.subject("snapshots"), bytes, std::nullopt).value_or(0);
}

std::optional<Message> Streams::last(std::string_view topic, bool sure, Stream stream) const {
  const std::string name = name_of(stream);
  const std::string subject = log_subject(topic, stream);
  jsDirectGetMsgOptions which;
  jsDirectGetMsgOptions_Init(&which);
  which.LastBySubject = subject.c_str();
  natsMsg* message = nullptr;
  const natsStatus status =
      sure ? js_GetLastMsg(&message, state_->patient.get(), name.c_str(), subject.c_str(), nullptr, nullptr)
           : js_DirectGetMsg(&message, state_->quick.get(), name.c_str(), nullptr, &which);
  const OwnedMessage own(message);
  if (status == NATS_NOT_FOUND) return std::nullopt;
  check(status);
  return Message{bytes_of(message), natsMsg_GetSequence(message)};
}

Streams::Span Streams::span(Stream stream) const {
  jsStreamInfo* info = nullptr;
  check(js_GetStreamInfo(&info, state_->patient.get(), name_of(stream).c_str(), nullptr, nullptr));
  const Owned<jsStreamInfo, jsStreamInfo_Destroy> own(info);
  if (info->Cluster != nullptr && info->Cluster->ReplicasLen > 0 && info->Cluster->Leader == nullptr)
    throw Outage("NATS: the stream has no leader");
  return {info->State.FirstSeq, info->State.LastSeq, info->State.Bytes};
}

std::vector<Message> Streams::fetch(Stream stream, std::span<const std::uint64_t> sequences) const {
  // All requests are sent at once. The library would wait for each answer before sending the next request.
  const std::string inbox = "_INBOX." + net::random_hex(12);
  Bus::Subscription answers(bus_, inbox);
  const std::string subject = "$JS.API.DIRECT.GET." + name_of(stream);
  for (const std::uint64_t sequence : sequences) bus_.publish(subject, fmt::format(R"({{"seq":{}}})", sequence), inbox);
  std::vector<Message> found(sequences.size());
  for (std::size_t count = 0; count < sequences.size(); ++count) {
    std::optional<Message> answer = answers.take(2 * short_wait);
    if (!answer) break;
    const auto place = std::ranges::find(sequences, answer->sequence);
    if (place != sequences.end()) found[place - sequences.begin()] = std::move(*answer);
  }
  found.erase(std::ranges::find(found, 0, &Message::sequence), found.end());
  return found;
}

void Streams::purge_before(Stream stream, std::uint64_t sequence) const {
  // NATS takes these values to mean the whole stream.
  if (sequence <= 1) return;
  jsOptions options;
  jsOptions_Init(&options);
  options.Wait = long_wait.count();
  options.Stream.Purge.Sequence = sequence;
  check(js_PurgeStream(state_->patient.get(), name_of(stream).c_str(), &options, nullptr));
}

void Streams::erase() const {
  for (const Stream stream : {Stream::log, Stream::snapshots, Stream::changes})
    check(js_DeleteStream(state_->patient.get(), name_of(stream).c_str(), nullptr, nullptr));
  check(js_DeleteKeyValue(state_->patient.get(), bucket().c_str()));
}

Message Streams::lease(const std::string& key) const {
  kvEntry* entry = nullptr;
  const natsStatus status = kvStore_Get(&entry, state_->leases.get(), key.c_str());
  const Owned<kvEntry, kvEntry_Destroy> own(entry);
  if (status == NATS_NOT_FOUND) return {};
  check(status);
  const auto* const value = static_cast<const char*>(kvEntry_Value(entry));
  return {value == nullptr ? "" : std::string(value, kvEntry_ValueLen(entry)), kvEntry_Revision(entry)};
}

std::optional<std::uint64_t> Streams::set_lease(const std::string& key, const std::string& value,
                                                std::uint64_t revision) const {
  // This is the same write that kvStore_Update makes, but that function cannot tell a lost race from any other failure.
  return publish(state_->quick.get(), fmt::format("$KV.{}.{}", bucket(), key), value, revision);
}

}  // namespace stillpoint::engine::cluster
