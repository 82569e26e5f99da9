#include "net/cluster/log_reader.h"

#include <numeric>

#include "net/protocol/codec.h"
#include "net/transport/crypto.h"

namespace stillpoint::engine::cluster {
namespace {

using net::Clock;
using std::chrono::milliseconds;

constexpr milliseconds probe_period{500};
constexpr milliseconds max_staleness{2000};
constexpr std::uint64_t window = 64;

void throw_lost_records() {
  throw std::runtime_error("NATS has lost records that this node has read: start the node again");
}

}  // namespace

LogReader::LogReader(const Streams& streams, net::Loop& loop, Apply take)
    : streams_(streams), loop_(loop), apply_(std::move(take)), feed_(streams.bus(), streams.feed_subject()) {}

void LogReader::follow_from(std::uint64_t sequence) {
  // This stops and joins the previous reader before the next one starts.
  reader_ = {};
  lost_ = false;
  reader_ = std::jthread([this, sequence](const std::stop_token& stop) { read(stop, sequence + 1); });
  if (!prober_.joinable()) {
    head_ = sequence;
    prober_ = std::jthread([this](const std::stop_token& stop) { probe(stop); });
  }
  advance(sequence);
}

void LogReader::read(const std::stop_token& stop, std::uint64_t next) {
  const auto deliver = [&](Message message) {
    ++next;
    loop_.post([this, message = std::move(message)] {
      const auto record = protocol::parsed<wire::Record>(message.bytes);
      apply_(record, message.sequence, message.bytes.size());
      advance(message.sequence);
    });
  };
  for (int misses = 0; !stop.stop_requested();) {
    // A probe's record may arrive a moment after its acknowledgement, so the head is read before the wait.
    const std::uint64_t head = head_;
    std::optional<Message> message = feed_.take(milliseconds(misses > 0 ? 20 : 100));
    if (message && message->sequence == next) deliver(std::move(*message));
    const std::uint64_t known = message ? message->sequence : head;
    try {
      while (!stop.stop_requested() && next <= known) {
        std::vector<std::uint64_t> sequences(std::min(known - next + 1, window));
        std::iota(sequences.begin(), sequences.end(), next);
        std::vector<Message> found = streams_.fetch(Streams::Stream::log, sequences);
        for (Message& other : found) deliver(std::move(other));
        misses = found.empty() ? misses + 1 : 0;
        if (misses % 4 == 3 && streams_.span(Streams::Stream::log).first > next)
          return loop_.post([this] { lost_ = true; });
        if (found.empty()) break;
      }
    } catch (const Outage&) {
      continue;
    }
  }
}

void LogReader::probe(const std::stop_token& stop) {
  wire::Record record;
  record.set_term(net::random_hex(8));
  const std::string bytes = record.SerializeAsString();
  std::optional<Clock::time_point> previous;
  for (std::unique_lock lock(mutex_); !stop.stop_requested();) {
    demanded_ = false;
    lock.unlock();
    const Clock::time_point sent = Clock::now();
    Clock::duration pause = probe_period;
    try {
      const std::uint64_t sequence = streams_.append("probe", bytes).value_or(0);
      const std::uint64_t before = head_.exchange(sequence);
      loop_.post([this, sequence, sent, went_back = before >= sequence] {
        if (went_back) throw_lost_records();
        probe_failure_.clear();
        after(sequence, [this, sent] {
          synced_at_ = sent;
          lag_ = net::seconds_between(sent, Clock::now());
          release(sent);
        });
      });
      // During a pause, a log that was lost can have grown past where it was.
      const bool has_paused = previous && Clock::now() - *previous > probe_period / 5;
      previous = sent;
      for (const Message& last :
           has_paused ? streams_.fetch(Streams::Stream::log, {&before, 1}) : std::vector<Message>()) {
        if (last.bytes != bytes) loop_.post(throw_lost_records);
      }
    } catch (const Outage& outage) {
      loop_.post([this, reason = std::string(outage.what())] { probe_failure_ = reason; });
      std::this_thread::sleep_for(milliseconds(50));
      pause = {};
    }
    lock.lock();
    wake_.wait_for(lock, stop, pause, [this] { return demanded_; });
  }
}

void LogReader::advance(std::uint64_t sequence) {
  applied_ = sequence;
  while (!waiters_.empty() && waiters_.begin()->first <= applied_) waiters_.extract(waiters_.begin()).mapped()();
}

void LogReader::release(Clock::time_point asked_before) {
  while (!catch_ups_.empty() && catch_ups_.begin()->first <= asked_before)
    catch_ups_.extract(catch_ups_.begin()).mapped()();
}

void LogReader::after(std::uint64_t sequence, std::function<void()> then) {
  if (sequence <= applied_) return then();
  waiters_.emplace(sequence, std::move(then));
}

void LogReader::catch_up(const std::function<void()>& then) {
  // Only a node that cannot reach NATS skips the wait. A node that was merely paused needs just one probe.
  if (!probe_failure_.empty() && !failure().empty()) return then();
  catch_ups_.emplace(Clock::now(), then);
  {
    const std::scoped_lock lock(mutex_);
    demanded_ = true;
  }
  wake_.notify_all();
}

void LogReader::expire_waits() { release(Clock::now() - max_staleness); }

std::string LogReader::failure() const {
  if (Clock::now() - synced_at_ <= max_staleness) return {};
  return probe_failure_.empty() ? "this node is behind the cluster's log"
                                : "this node cannot write to the cluster (" + probe_failure_ + ")";
}

double LogReader::lag_seconds() const {
  return std::max(lag_, net::seconds_between(synced_at_ + probe_period + probe_period / 5, Clock::now()));
}

}  // namespace stillpoint::engine::cluster
