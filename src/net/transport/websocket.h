#pragma once

#include "net/transport/address.h"
#include "net/transport/loop.h"

namespace stillpoint::engine::net {

/// A WebSocket connection that carries binary messages. Use it only on its loop's thread.
class Peer {
 public:
  /// Receives a peer's events. It is never called from inside one of the peer's own functions.
  class Observer {
   public:
    virtual ~Observer() = default;
    virtual void on_message(std::string_view message) = 0;
    /// This is the last call, and happens at most once. `permanent` means that reconnecting will not help.
    virtual void on_close(const std::string& reason, bool permanent) = 0;
  };

  virtual ~Peer() = default;
  /// Queues a message. It is dropped if the connection is closing or closed.
  virtual void send(std::string message) = 0;
  /// Closes the connection once the queued messages have been sent, or after two seconds. The observer gets no further
  /// calls.
  virtual void close() = 0;
  /// Returns the bytes that are queued behind the message that is being sent.
  [[nodiscard]] virtual std::size_t queued() const = 0;
  /// Returns whether a message is still being sent.
  [[nodiscard]] virtual bool busy() const = 0;
  /// Returns when the other end last accepted any bytes.
  [[nodiscard]] virtual Clock::time_point last_progress() const = 0;

  Observer* observer = nullptr;
  std::string remote_address;  ///< The other end's IP address, for logs. It is set only on a server.
};

/// Starts to connect to a server's /ws route. Messages may be queued immediately. `authorities` is a PEM file of
/// certificates to trust instead of the system's. Throws `Error` if that file cannot be read.
std::shared_ptr<Peer> connect_websocket(Loop& loop, const Address& address, const std::string& authorities);

}  // namespace stillpoint::engine::net
