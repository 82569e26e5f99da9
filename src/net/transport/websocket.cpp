#include "net/transport/websocket.h"

#include <deque>

#include "base/errors.h"
#include "net/transport/stream.h"
//
#include <boost/asio/connect.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket.hpp>
#include <fmt/format.h>

namespace stillpoint::engine::net {
namespace {

namespace websocket = beast::websocket;
using std::chrono::seconds;

/// A client has not authenticated before its first message, so that message may use little memory.
constexpr std::size_t max_first_message = 4096;
constexpr std::size_t max_client_message = std::size_t{1} << 20;
constexpr std::size_t max_server_message = std::size_t{16} << 20;
/// The kernel's send buffer is kept small, because an update that waits in it is stale by the time that it is sent.
constexpr int send_buffer_bytes = 128 << 10;

/// A `Peer` for either end of a connection. Its pending handlers keep it alive.
class WebSocket : public Peer, public std::enable_shared_from_this<WebSocket> {
 public:
  WebSocket(Stream stream, std::shared_ptr<void> connection_slot)
      : socket_(std::move(stream)), timer_(socket_.get_executor()), connection_slot_(std::move(connection_slot)) {
    socket_.binary(true);
    socket_.auto_fragment(false);
    // These are the handshake timeout, the idle timeout, and whether to send keep-alive pings.
    socket_.set_option(websocket::stream_base::timeout{seconds(10), seconds(30), true});
  }

  void accept(const beast::http::request<beast::http::string_body>& request) {
    ErrorCode ignored;
    // NOLINTNEXTLINE(bugprone-unused-return-value)
    parts().socket.set_option(asio::socket_base::send_buffer_size(send_buffer_bytes), ignored);
    remote_address = parts().socket.remote_endpoint(ignored).address().to_string();
    socket_.read_message_max(max_first_message);
    max_message_ = max_client_message;
    socket_.set_option(websocket::stream_base::decorator(
        [](websocket::response_type& response) { response.set(beast::http::field::server, "stillpoint"); }));
    socket_.async_accept(request, then(&WebSocket::open));
  }

  void connect(const Address& address) {
    address_ = address;
    socket_.read_message_max(max_message_);
    if (auto& tls = parts().tls) {
      SSL* const native = tls->native_handle();
      // The resolver accepts numeric forms that OpenSSL does not, such as 127.1. Those must be checked as host names,
      // because OpenSSL would accept any certificate if neither an address nor a name were set.
      const bool by_address =
          address.is_numeric() && X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(native), address.host.c_str()) == 1;
      if (!by_address && X509_VERIFY_PARAM_set1_host(SSL_get0_param(native), address.host.c_str(), 0) != 1)
        throw std::bad_alloc();
      if (!address.is_numeric())
        SSL_ctrl(native, SSL_CTRL_SET_TLSEXT_HOSTNAME, TLSEXT_NAMETYPE_host_name, address_.host.data());
    }
    const auto resolver = std::make_shared<Tcp::resolver>(socket_.get_executor());
    resolver->async_resolve(address.host, std::to_string(address.port),
                            [self = shared_from_this(), resolver](ErrorCode error, const auto& endpoints) {
                              if (error || self->ended_) return self->end(error);
                              asio::async_connect(self->parts().socket, endpoints, self->then(&WebSocket::start_tls));
                            });
  }

  void send(std::string message) override {
    if (ended_ || closing_) return;
    if (outbox_.empty()) parts().progress = Clock::now();
    outbox_bytes_ += outbox_.emplace_back(std::move(message)).size();
    if (open_ && outbox_.size() == 1) write();
  }

  void close() override {
    observer = nullptr;
    if (ended_ || std::exchange(closing_, true)) return;
    timer_.expires_after(seconds(2));
    timer_.async_wait([self = shared_from_this()](ErrorCode /*failure*/) { self->end({}); });
    if (open_ && outbox_.empty()) write();
  }

  [[nodiscard]] std::size_t queued() const override {
    return outbox_.empty() ? 0 : outbox_bytes_ - outbox_.front().size();
  }
  [[nodiscard]] bool busy() const override { return !outbox_.empty(); }
  [[nodiscard]] Clock::time_point last_progress() const override { return parts().progress; }

 private:
  [[nodiscard]] Stream::Parts& parts() const { return socket_.next_layer().parts(); }

  /// A completion handler that continues with `next`, or ends the connection after an error.
  struct Continuation {
    std::shared_ptr<WebSocket> self;
    void (WebSocket::*next)();

    template <class... Results>
    void operator()(ErrorCode error, const Results&... /*results*/) const {
      error || self->ended_ ? self->end(error) : ((*self).*next)();
    }
  };
  Continuation then(void (WebSocket::*next)()) { return {shared_from_this(), next}; }

  void start_tls() {
    ErrorCode ignored;
    parts().socket.set_option(Tcp::no_delay(true), ignored);  // NOLINT(bugprone-unused-return-value)
    socket_.next_layer().handshake(false, then(&WebSocket::upgrade));
  }
  void upgrade() {
    socket_.async_handshake(response_, address_.authority(), address_.path + "/ws", then(&WebSocket::open));
  }

  void open() {
    open_ = true;
    read();
    write();
  }

  void read() { socket_.async_read(inbox_, then(&WebSocket::deliver)); }
  void deliver() {
    if (observer != nullptr) observer->on_message({static_cast<const char*>(inbox_.data().data()), inbox_.size()});
    inbox_.clear();
    if (inbox_.capacity() > 4 * max_first_message) inbox_.shrink_to_fit();
    socket_.read_message_max(max_message_);
    read();
  }

  void write() {
    if (!outbox_.empty()) {
      socket_.async_write(asio::buffer(outbox_.front()), then(&WebSocket::on_written));
    } else if (closing_) {
      socket_.async_close(websocket::close_code::normal,
                          [self = shared_from_this()](ErrorCode error) { self->end(error); });
    }
  }
  void on_written() {
    outbox_bytes_ -= outbox_.front().size();
    outbox_.pop_front();
    write();
  }

  void end(ErrorCode error) {
    if (std::exchange(ended_, true)) return;
    timer_.cancel();
    socket_.next_layer().close();
    // Otherwise, Beast's idle timer would keep this object alive for another 30 seconds.
    socket_.set_option(
        websocket::stream_base::timeout{websocket::stream_base::none(), websocket::stream_base::none(), false});
    std::string reason = error.message();
    bool permanent = false;
    if (error == websocket::error::upgrade_declined) {
      reason =
          fmt::format("the answer was HTTP {}: check the URL, and the server's --public-url", response_.result_int());
      permanent = response_.result_int() < 500;
    }
    if (!open_ && !parts().tls && error.category() == make_error_code(beast::http::error::end_of_stream).category())
      reason += "; if the server has TLS, begin its URL with https://";
    if (auto& tls = parts().tls; tls && !open_ && SSL_get_verify_result(tls->native_handle()) != X509_V_OK) {
      reason = fmt::format("its certificate is not trusted ({}): name its authority's file, as with --ca-file",
                           X509_verify_cert_error_string(SSL_get_verify_result(tls->native_handle())));
      permanent = true;
    }
    if (Observer* const notified = std::exchange(observer, nullptr)) notified->on_close(reason, permanent);
  }

  websocket::stream<Stream, false> socket_;
  asio::steady_timer timer_;
  std::shared_ptr<void> connection_slot_;
  Address address_;
  websocket::response_type response_;
  beast::flat_buffer inbox_;
  std::size_t max_message_ = max_server_message;
  std::deque<std::string> outbox_;
  std::size_t outbox_bytes_ = 0;
  bool open_ = false;
  bool closing_ = false;
  bool ended_ = false;
};

}  // namespace

std::shared_ptr<Peer> accept_websocket(Stream stream, const beast::http::request<beast::http::string_body>& request,
                                       std::shared_ptr<void> connection_slot) {
  const auto socket = std::make_shared<WebSocket>(std::move(stream), std::move(connection_slot));
  socket->accept(request);
  return socket;
}

std::shared_ptr<Peer> connect_websocket(Loop& loop, const Address& address, const std::string& authorities) {
  std::shared_ptr<asio::ssl::context> context;
  try {
    if (address.tls) {
      context = std::make_shared<asio::ssl::context>(asio::ssl::context::tls_client);
      SSL_CTX_set_min_proto_version(context->native_handle(), TLS1_2_VERSION);
      context->set_verify_mode(asio::ssl::verify_peer);
      authorities.empty() ? context->set_default_verify_paths() : context->load_verify_file(authorities);
    }
  } catch (const boost::system::system_error&) {
    throw_error("cannot read certificates from '{}': give a PEM file", authorities);
  }
  const auto socket = std::make_shared<WebSocket>(Stream(Tcp::socket(loop.context()), context), nullptr);
  socket->connect(address);
  return socket;
}

}  // namespace stillpoint::engine::net
