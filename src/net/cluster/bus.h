#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>

#include "net/cluster/options.h"

struct __natsConnection;  // NOLINT(bugprone-reserved-identifier, readability-identifier-naming): the library's own.

namespace stillpoint::engine::cluster {

/// NATS did not answer, or could not do it. What was asked may have been done.
class Outage : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Message {
  std::string bytes;
  std::uint64_t sequence = 0;  ///< In its stream, if it is of one.
};

/// A connection to NATS, for any thread. When that is lost it makes another, and meanwhile keeps one message at most.
/// It does not hear its own messages.
class Bus {
 public:
  /// Throws an `Error` for what trying again will not mend.
  explicit Bus(const Options& options);

  [[nodiscard]] const Options& options() const { return options_; }
  /// Throws once the library has given up, as it does when its credentials are no longer taken.
  void check_open() const;
  /// Within this cluster's own.
  [[nodiscard]] std::string subject(std::string_view rest) const;
  /// The most that a message may have.
  [[nodiscard]] std::size_t max_bytes() const;

  void publish(const std::string& subject, std::string_view bytes, const std::string& reply = {}) const;
  /// To a stream, which drops it unless `last` is the sequence of the subject's last message. Nothing answers.
  void publish_after(const std::string& subject, std::string_view bytes, std::uint64_t last) const;

  /// Messages wait in it until they are taken. It must not outlive its bus.
  class Mailbox {
   public:
    Mailbox(const Bus& bus, const std::string& subject);
    ~Mailbox();
    Mailbox(const Mailbox&) = delete;
    Mailbox& operator=(const Mailbox&) = delete;

    std::optional<Message> take(std::chrono::milliseconds patience = {});

   private:
    struct State;
    std::unique_ptr<State> state_;
  };

  [[nodiscard]] __natsConnection* handle() const { return connection_.get(); }

 private:
  Options options_;
  std::shared_ptr<__natsConnection> connection_;
};

}  // namespace stillpoint::engine::cluster
