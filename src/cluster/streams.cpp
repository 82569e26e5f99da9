#include "cluster/streams.h"

#include <algorithm>
#include <thread>

#include <fmt/core.h>

#include "cluster/libnats.h"
#include "net/secrets.h"
#include "net/socket.h"
#include "stillpoint/error.h"

namespace stillpoint::engine::cluster {
namespace {

using std::chrono::milliseconds;

/// While NATS elects a leader nothing answers, so to try again soon is better than to wait.
constexpr milliseconds short_wait{500};
constexpr milliseconds long_wait{5000};
/// NATS servers that have just started take up to 9 s to elect one.
constexpr milliseconds longest_setup{25000};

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
  if (code == JSStreamWrongLastSequenceErr) return std::nullopt;
  check(status);
  return ack->Sequence;
}

/// Gives how many replicas it has.
int find_or_add(jsCtx* context, jsStreamConfig config, const Options& options, bool create) {
  jsStreamInfo* info = nullptr;
  jsErrCode code = JSBadRequestErr;
  natsStatus status = js_GetStreamInfo(&info, context, config.Name, nullptr, &code);
  if (status == NATS_NOT_FOUND) {
    if (!create)
      throw Error(fmt::format("NATS has no cluster '{}': check --cluster, or serve a world there first", options.name));
    config.Replicas = options.replicas == 0 ? 3 : options.replicas;
    status = js_AddStream(&info, context, &config, nullptr, &code);
    if (code == JSStreamReplicasNotSupportedErr && options.replicas != 0)
      throw Error("NATS is a single server, so it keeps one replica: leave out --replicas");
    config.Replicas = 1;
    if (code == JSStreamReplicasNotSupportedErr) status = js_AddStream(&info, context, &config, nullptr, &code);
  }
  const Owned<jsStreamInfo, jsStreamInfo_Destroy> own(info);
  if (status == NATS_NO_RESPONDERS || code == JSNotEnabledErr || code == JSNotEnabledForAccountErr)
    throw Error("NATS has no JetStream for this account: start nats-server with -js");
  check(status);
  return static_cast<int>(info->Config->Replicas);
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
  for (const net::Clock::time_point limit = net::Clock::now() + longest_setup;;) {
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

std::string Streams::name_of(Stream stream) const {
  return fmt::format("stillpoint_{}_{}", bus_.options().name, stream == Stream::log ? "log" : "snapshots");
}

std::string Streams::bucket() const { return fmt::format("stillpoint_{}_leases", bus_.options().name); }

void Streams::open(bool create) {
  int replicas = 1;
  for (const Stream stream : {Stream::log, Stream::snapshots}) {
    const std::string name = name_of(stream);
    const std::string subject = stream == Stream::log ? log_subject(">") : bus_.subject("snapshots");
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
    replicas = find_or_add(state_->patient.get(), config, bus_.options(), create);
  }
  const std::string name = bucket();
  kvStore* leases = nullptr;
  natsStatus status = js_KeyValue(&leases, state_->quick.get(), name.c_str());
  if (status == NATS_NOT_FOUND) {
    kvConfig config;
    kvConfig_Init(&config);
    config.Bucket = name.c_str();
    config.Replicas = replicas;
    status = js_CreateKeyValue(&leases, state_->quick.get(), &config);
  }
  check(status);
  state_->leases.reset(leases);
  // A new stream takes no record until it has a leader.
  [[maybe_unused]] const auto sequence = append("probe", "");
}

std::optional<std::uint64_t> Streams::append(std::string_view topic, std::string_view bytes,
                                             std::optional<std::uint64_t> last) const {
  return publish(state_->quick.get(), log_subject(topic), bytes, last);
}

std::uint64_t Streams::append_to_snapshots(std::string_view bytes) const {
  return publish(state_->patient.get(), bus_.subject("snapshots"), bytes, std::nullopt).value_or(0);
}

std::optional<Message> Streams::last(std::string_view topic, bool sure) const {
  const std::string name = name_of(Stream::log);
  const std::string subject = log_subject(topic);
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
  return {info->State.FirstSeq, info->State.LastSeq};
}

std::vector<Message> Streams::fetch(Stream stream, std::span<const std::uint64_t> sequences) const {
  // The library would wait for each answer before it asks for the next.
  const std::string inbox = "_INBOX." + net::random_digits(12);
  Bus::Mailbox answers(bus_, inbox);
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
  // To NATS, these mean all of it.
  if (sequence <= 1) return;
  jsOptions options;
  jsOptions_Init(&options);
  options.Wait = long_wait.count();
  options.Stream.Purge.Sequence = sequence;
  check(js_PurgeStream(state_->patient.get(), name_of(stream).c_str(), &options, nullptr));
}

void Streams::erase() const {
  for (const Stream stream : {Stream::log, Stream::snapshots})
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
  // As kvStore_Update does, which cannot tell a lost race from any other failure.
  return publish(state_->quick.get(), fmt::format("$KV.{}.{}", bucket(), key), value, revision);
}

}  // namespace stillpoint::engine::cluster
