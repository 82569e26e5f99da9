#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>

#include "net/cluster/options.h"

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): these are the library's own names.
struct __natsConnection;
struct __natsSubscription;
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace stillpoint::engine::cluster {

/// Thrown when NATS does not answer or reports a failure. The operation may still have taken effect.
class Outage : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Message {
  std::string bytes;
  std::uint64_t sequence = 0;  ///< The message's sequence number in its stream, or zero.
  std::string subject{};       ///< It is set only by a subscription.
};

/// A thread-safe connection to NATS. It reconnects automatically, and buffers at most one message while it is
/// disconnected. It does not receive its own messages.
class Bus {
 public:
  enum class Sending : std::uint8_t {
    immediate,  ///< The publishing thread writes each message itself, which wakes no other thread.
    buffered    ///< Another thread writes what has gathered, about once in a millisecond. This suits bursts.
  };

  /// Throws an `Error` for a failure that a retry cannot fix, and an `Outage` for any other.
  explicit Bus(const Options& options, Sending sending = Sending::immediate);

  [[nodiscard]] const Options& options() const { return options_; }
  /// Throws an `Outage` once the library has stopped reconnecting, as it does when NATS rejects its credentials.
  void check_open() const;
  /// Returns a subject under this cluster's prefix.
  [[nodiscard]] std::string subject(std::string_view rest) const;
  /// Returns the largest payload that a message may have.
  [[nodiscard]] std::size_t max_bytes() const;

  /// Returns how many messages have arrived for all subscriptions. The last may not be in its queue yet.
  [[nodiscard]] std::uint64_t arrivals() const;

  void publish(const std::string& subject, std::string_view bytes, const std::string& reply = {}) const;
  /// Publishes to a stream, which drops the message unless the subject's last message has the sequence number `last`.
  /// If there is a `reply` subject, the stream answers there.
  void publish_after(const std::string& subject, std::string_view bytes, std::uint64_t last,
                     const std::string& reply = {}) const;

  /// Queues the messages of a subject until they are taken. It must not outlive its bus.
  class Subscription {
   public:
    Subscription(const Bus& bus, const std::string& subject);

    /// Returns the next message, or nothing after `timeout`. The message is empty if NATS reports that a request had no
    /// responder, or that messages were lost.
    std::optional<Message> take(std::chrono::milliseconds timeout = {});

   private:
    std::shared_ptr<__natsSubscription> subscription_;
  };

  [[nodiscard]] __natsConnection* handle() const { return connection_.get(); }

 private:
  Options options_;
  std::shared_ptr<__natsConnection> connection_;
};

}  // namespace stillpoint::engine::cluster
