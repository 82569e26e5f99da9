#pragma once

// Asio 1.74 uses this header without including it.
#include <utility>
//
#include <optional>

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/beast/core/buffers_range.hpp>
#include <boost/beast/core/role.hpp>
#include <boost/beast/http/message.hpp>
#include <boost/beast/http/string_body.hpp>

#include "net/transport/websocket.h"

namespace stillpoint::engine::net {

namespace asio = boost::asio;
namespace beast = boost::beast;
using ErrorCode = boost::system::error_code;
using Tcp = asio::ip::tcp;

/// A TCP stream with optional TLS, which meets Beast's requirements for a stream. It is a single type for both cases
/// and type-erases its handlers, so the templates of Beast and of TLS are each compiled only once.
class Stream {
 public:
  using executor_type = Tcp::socket::executor_type;
  using Done = std::function<void(ErrorCode, std::size_t)>;

  struct Parts {
    Parts(Tcp::socket connected, std::shared_ptr<asio::ssl::context> tls_context);

    Tcp::socket socket;
    std::shared_ptr<asio::ssl::context> context;
    std::optional<asio::ssl::stream<Tcp::socket&>> tls;
    std::string write_buffer;                   ///< The bytes of the write in progress.
    Clock::time_point progress = Clock::now();  ///< When the most recent write started.
  };

  /// If `context` is null, the stream does not use TLS.
  Stream(Tcp::socket socket, std::shared_ptr<asio::ssl::context> context)
      : parts_(std::make_shared<Parts>(std::move(socket), std::move(context))) {}

  [[nodiscard]] Parts& parts() const { return *parts_; }
  [[nodiscard]] executor_type get_executor() const { return parts_->socket.get_executor(); }
  /// Performs the TLS handshake. Without TLS, it calls `done` immediately.
  void handshake(bool as_server, const std::function<void(ErrorCode)>& done) const;
  void close() const;

  template <class Buffers, class Handler>
  void async_read_some(const Buffers& buffers, Handler&& handler) {
    asio::mutable_buffer first;
    for (const asio::mutable_buffer buffer : beast::buffers_range_ref(buffers))
      first = first.size() == 0 ? buffer : first;
    read(first, copyable(std::forward<Handler>(handler)));
  }

  /// Gathers the buffers, so that a frame's header and its payload go in one system call or one TLS record.
  template <class Buffers, class Handler>
  void async_write_some(const Buffers& buffers, Handler&& handler) {
    parts_->write_buffer.resize(std::min<std::size_t>(asio::buffer_size(buffers), 16384));
    asio::buffer_copy(asio::buffer(parts_->write_buffer), buffers);
    write(copyable(std::forward<Handler>(handler)));
  }

  /// Shuts down the sending side, and then discards input until the other end closes. Closing with unread input would
  /// send a reset, which can overtake the last bytes written.
  void drain(const std::function<void(ErrorCode)>& done) const;

  /// Wraps a move-only handler so that a `std::function` can hold it.
  template <class Handler>
  static auto copyable(Handler&& handler) {
    return [shared = std::make_shared<std::decay_t<Handler>>(std::forward<Handler>(handler))](auto... results) {
      (*shared)(results...);
    };
  }

 private:
  void read(asio::mutable_buffer buffer, Done done) const;
  void write(Done done) const;

  std::shared_ptr<Parts> parts_;
};

// Beast finds these two functions by argument-dependent lookup.
inline void beast_close_socket(Stream& stream) { stream.close(); }
template <class Handler>
void async_teardown(beast::role_type /*role*/, Stream& stream, Handler&& handler) {
  stream.drain(Stream::copyable(std::forward<Handler>(handler)));
}

/// Accepts a request to upgrade to a WebSocket. `connection_slot` is held until the connection ends.
std::shared_ptr<Peer> accept_websocket(Stream stream, const beast::http::request<beast::http::string_body>& request,
                                       std::shared_ptr<void> connection_slot);

}  // namespace stillpoint::engine::net
