#pragma once

// Asio 1.74 uses it without including it.
#include <utility>
//
#include <optional>

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/beast/core/buffers_range.hpp>
#include <boost/beast/core/role.hpp>
#include <boost/beast/http/message.hpp>
#include <boost/beast/http/string_body.hpp>

#include "net/transport/socket.h"

namespace stillpoint::engine::net {

namespace asio = boost::asio;
namespace beast = boost::beast;
using Failure = boost::system::error_code;
using Tcp = asio::ip::tcp;

/// A TCP stream, with TLS or without. Being one type, and hiding the types of its handlers, it has Beast and TLS
/// compiled once each.
class Stream {
 public:
  using executor_type = Tcp::socket::executor_type;
  using Done = std::function<void(Failure, std::size_t)>;

  struct Parts {
    Parts(Tcp::socket own, std::shared_ptr<asio::ssl::context> settings);

    Tcp::socket socket;
    std::shared_ptr<asio::ssl::context> context;
    std::optional<asio::ssl::stream<Tcp::socket&>> tls;
    std::string going;
    Clock::time_point progress = Clock::now();
  };

  /// With no context, it is plain.
  Stream(Tcp::socket socket, std::shared_ptr<asio::ssl::context> context)
      : parts_(std::make_shared<Parts>(std::move(socket), std::move(context))) {}

  [[nodiscard]] Parts& parts() const { return *parts_; }
  [[nodiscard]] executor_type get_executor() const { return parts_->socket.get_executor(); }
  void shake_hands(bool as_server, const std::function<void(Failure)>& done) const;
  void close() const;

  template <class Buffers, class Handler>
  void async_read_some(const Buffers& buffers, Handler&& handler) {
    asio::mutable_buffer first;
    for (const asio::mutable_buffer buffer : beast::buffers_range_ref(buffers))
      first = first.size() == 0 ? buffer : first;
    read(first, erased(std::forward<Handler>(handler)));
  }

  /// A frame's header and its payload go in one call of the system, or one record of TLS.
  template <class Buffers, class Handler>
  void async_write_some(const Buffers& buffers, Handler&& handler) {
    parts_->going.resize(std::min<std::size_t>(asio::buffer_size(buffers), 16384));
    asio::buffer_copy(asio::buffer(parts_->going), buffers);
    write(erased(std::forward<Handler>(handler)));
  }

  /// Ends its writing, and reads to the end, so that no reset overtakes what was last written.
  void drain(const std::function<void(Failure)>& done) const;

  template <class Handler>
  static auto erased(Handler&& handler) {
    return [own = std::make_shared<std::decay_t<Handler>>(std::forward<Handler>(handler))](auto... results) {
      (*own)(results...);
    };
  }

 private:
  void read(asio::mutable_buffer buffer, Done done) const;
  void write(Done done) const;

  std::shared_ptr<Parts> parts_;
};

// Beast finds these two by their names.
inline void beast_close_socket(Stream& stream) { stream.close(); }
template <class Handler>
void async_teardown(beast::role_type /*role*/, Stream& stream, Handler&& handler) {
  stream.drain(Stream::erased(std::forward<Handler>(handler)));
}

/// Answers a request to upgrade. `ticket` is held for as long as the connection lasts.
std::shared_ptr<Peer> accept_peer(Stream stream, const beast::http::request<beast::http::string_body>& request,
                                  std::shared_ptr<void> ticket);

}  // namespace stillpoint::engine::net
