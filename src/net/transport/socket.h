#pragma once

#include <chrono>
#include <functional>
#include <memory>

#include "net/transport/address.h"

namespace boost::asio {
class io_context;  // NOLINT(readability-identifier-naming)
}

namespace stillpoint::engine::net {

using Clock = std::chrono::steady_clock;

inline double seconds_between(Clock::time_point from, Clock::time_point to) {
  return std::chrono::duration<double>(to - from).count();
}

/// Everything of the network happens within its calls, on the thread that makes them.
class Loop {
 public:
  Loop();
  ~Loop();
  Loop(const Loop&) = delete;
  Loop& operator=(const Loop&) = delete;

  /// Does what is ready, but gives up after `patience` if there is always more.
  void poll(Clock::duration patience = std::chrono::milliseconds(100));
  /// Does one thing, and waits for it until `limit` at most.
  void run_one(Clock::time_point limit);
  /// From any thread.
  void post(std::function<void()> task);

  boost::asio::io_context& context() { return *context_; }

 private:
  std::unique_ptr<boost::asio::io_context> context_;
};

/// The other end of a WebSocket of binary messages.
class Peer {
 public:
  /// It is never called from within a call of the peer.
  class Hearer {
   public:
    virtual ~Hearer() = default;
    virtual void hear(std::string_view message) = 0;
    /// Once, and last. `lasting` says that trying again will not help.
    virtual void closed(const std::string& reason, bool lasting) = 0;
  };

  virtual ~Peer() = default;
  virtual void send(std::string message) = 0;
  /// After what is queued, if that goes soon. The hearer hears no more.
  virtual void close() = 0;
  /// The bytes of messages that wait behind one that is going.
  [[nodiscard]] virtual std::size_t queued() const = 0;
  /// Whether a message is still going.
  [[nodiscard]] virtual bool busy() const = 0;
  /// When the other end last took any bytes.
  [[nodiscard]] virtual Clock::time_point last_progress() const = 0;

  Hearer* hearer = nullptr;
  std::string origin;  ///< Its address, for logs.
};

/// Connects to a server's /ws. Messages may be sent at once. `authorities` is a PEM file of certificates to trust in
/// place of the system's.
std::shared_ptr<Peer> dial(Loop& loop, const Address& address, const std::string& authorities);

}  // namespace stillpoint::engine::net
