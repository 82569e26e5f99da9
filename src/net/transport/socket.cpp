#include "net/transport/socket.h"

#include <deque>

#include "net/transport/stream.h"
//
#include <boost/asio/connect.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket.hpp>
#include <fmt/format.h>

#include "stillpoint/error.h"

namespace stillpoint::engine::net {
namespace {

namespace websocket = beast::websocket;
using std::chrono::seconds;

/// Until it has said who it is, a stranger gets little memory.
constexpr std::size_t max_first_message = 4096;
constexpr std::size_t max_client_message = std::size_t{1} << 20;
constexpr std::size_t max_server_message = std::size_t{16} << 20;
/// What waits in the system's buffer is out of date by the time that it goes.
constexpr int send_buffer = 128 << 10;

class Socket : public Peer, public std::enable_shared_from_this<Socket> {
 public:
  Socket(Stream stream, std::shared_ptr<void> ticket)
      : socket_(std::move(stream)), timer_(socket_.get_executor()), ticket_(std::move(ticket)) {
    socket_.binary(true);
    socket_.auto_fragment(false);
    socket_.set_option(websocket::stream_base::timeout{seconds(10), seconds(30), true});
  }

  void accept(const beast::http::request<beast::http::string_body>& request) {
    Failure ignored;
    // NOLINTNEXTLINE(bugprone-unused-return-value)
    parts().socket.set_option(asio::socket_base::send_buffer_size(send_buffer), ignored);
    origin = parts().socket.remote_endpoint(ignored).address().to_string();
    socket_.read_message_max(max_first_message);
    limit_ = max_client_message;
    socket_.set_option(websocket::stream_base::decorator(
        [](websocket::response_type& response) { response.set(beast::http::field::server, "stillpoint"); }));
    socket_.async_accept(request, then(&Socket::open));
  }

  void dial(const Address& address) {
    address_ = address;
    socket_.read_message_max(limit_);
    if (auto& tls = parts().tls) {
      SSL* const own = tls->native_handle();
      // The resolver takes numbers that OpenSSL does not, such as 127.1. With nothing set, any host would do.
      const bool by_number =
          address.is_numeric() && X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(own), address.host.c_str()) == 1;
      if (!by_number && X509_VERIFY_PARAM_set1_host(SSL_get0_param(own), address.host.c_str(), 0) != 1)
        throw std::bad_alloc();
      if (!address.is_numeric())
        SSL_ctrl(own, SSL_CTRL_SET_TLSEXT_HOSTNAME, TLSEXT_NAMETYPE_host_name, address_.host.data());
    }
    const auto resolver = std::make_shared<Tcp::resolver>(socket_.get_executor());
    resolver->async_resolve(address.host, std::to_string(address.port),
                            [self = shared_from_this(), resolver](Failure failure, const auto& places) {
                              if (failure || self->ended_) return self->end(failure);
                              asio::async_connect(self->parts().socket, places, self->then(&Socket::secure));
                            });
  }

  void send(std::string message) override {
    if (ended_ || closing_) return;
    if (outbox_.empty()) parts().progress = Clock::now();
    bytes_ += outbox_.emplace_back(std::move(message)).size();
    if (open_ && outbox_.size() == 1) write();
  }

  void close() override {
    hearer = nullptr;
    if (ended_ || std::exchange(closing_, true)) return;
    timer_.expires_after(seconds(2));
    timer_.async_wait([self = shared_from_this()](Failure /*failure*/) { self->end({}); });
    if (open_ && outbox_.empty()) write();
  }

  [[nodiscard]] std::size_t queued() const override { return outbox_.empty() ? 0 : bytes_ - outbox_.front().size(); }
  [[nodiscard]] bool busy() const override { return !outbox_.empty(); }
  [[nodiscard]] Clock::time_point last_progress() const override { return parts().progress; }

 private:
  [[nodiscard]] Stream::Parts& parts() const { return socket_.next_layer().parts(); }

  /// A handler that goes on, or ends the connection.
  struct Then {
    std::shared_ptr<Socket> self;
    void (Socket::*next)();

    template <class... Results>
    void operator()(Failure failure, const Results&... /*results*/) const {
      failure || self->ended_ ? self->end(failure) : ((*self).*next)();
    }
  };
  Then then(void (Socket::*next)()) { return {shared_from_this(), next}; }

  void secure() {
    Failure ignored;
    parts().socket.set_option(Tcp::no_delay(true), ignored);  // NOLINT(bugprone-unused-return-value)
    socket_.next_layer().shake_hands(false, then(&Socket::upgrade));
  }
  void upgrade() {
    socket_.async_handshake(response_, address_.authority(), address_.path + "/ws", then(&Socket::open));
  }

  void open() {
    open_ = true;
    read();
    write();
  }

  void read() { socket_.async_read(inbox_, then(&Socket::deliver)); }
  void deliver() {
    if (hearer != nullptr) hearer->hear({static_cast<const char*>(inbox_.data().data()), inbox_.size()});
    inbox_.clear();
    if (inbox_.capacity() > 4 * max_first_message) inbox_.shrink_to_fit();
    socket_.read_message_max(limit_);
    read();
  }

  void write() {
    if (!outbox_.empty()) {
      socket_.async_write(asio::buffer(outbox_.front()), then(&Socket::written));
    } else if (closing_) {
      socket_.async_close(websocket::close_code::normal,
                          [self = shared_from_this()](Failure failure) { self->end(failure); });
    }
  }
  void written() {
    bytes_ -= outbox_.front().size();
    outbox_.pop_front();
    write();
  }

  void end(Failure failure) {
    if (std::exchange(ended_, true)) return;
    timer_.cancel();
    socket_.next_layer().close();
    // Beast's timer would keep it for half a minute.
    socket_.set_option(
        websocket::stream_base::timeout{websocket::stream_base::none(), websocket::stream_base::none(), false});
    std::string reason = failure.message();
    bool lasting = false;
    if (failure == websocket::error::upgrade_declined) {
      reason =
          fmt::format("the answer was HTTP {}: check the URL, and the server's --public-url", response_.result_int());
      lasting = response_.result_int() < 500;
    }
    if (!open_ && !parts().tls && failure.category() == make_error_code(beast::http::error::end_of_stream).category())
      reason += "; if the server has TLS, begin its URL with https://";
    if (auto& tls = parts().tls; tls && !open_ && SSL_get_verify_result(tls->native_handle()) != X509_V_OK) {
      reason = fmt::format("its certificate is not trusted ({}): name its authority's file, as with --ca-file",
                           X509_verify_cert_error_string(SSL_get_verify_result(tls->native_handle())));
      lasting = true;
    }
    if (Hearer* const last = std::exchange(hearer, nullptr)) last->closed(reason, lasting);
  }

  websocket::stream<Stream, false> socket_;
  asio::steady_timer timer_;
  std::shared_ptr<void> ticket_;
  Address address_;
  websocket::response_type response_;
  beast::flat_buffer inbox_;
  std::size_t limit_ = max_server_message;
  std::deque<std::string> outbox_;
  std::size_t bytes_ = 0;
  bool open_ = false;
  bool closing_ = false;
  bool ended_ = false;
};

}  // namespace

std::shared_ptr<Peer> accept_peer(Stream stream, const beast::http::request<beast::http::string_body>& request,
                                  std::shared_ptr<void> ticket) {
  const auto socket = std::make_shared<Socket>(std::move(stream), std::move(ticket));
  socket->accept(request);
  return socket;
}

std::shared_ptr<Peer> dial(Loop& loop, const Address& address, const std::string& authorities) {
  std::shared_ptr<asio::ssl::context> context;
  try {
    if (address.tls) {
      context = std::make_shared<asio::ssl::context>(asio::ssl::context::tls_client);
      SSL_CTX_set_min_proto_version(context->native_handle(), TLS1_2_VERSION);
      context->set_verify_mode(asio::ssl::verify_peer);
      authorities.empty() ? context->set_default_verify_paths() : context->load_verify_file(authorities);
    }
  } catch (const boost::system::system_error&) {
    throw Error(fmt::format("cannot read certificates from '{}': give a PEM file", authorities));
  }
  const auto socket = std::make_shared<Socket>(Stream(Tcp::socket(loop.context()), context), nullptr);
  socket->dial(address);
  return socket;
}

}  // namespace stillpoint::engine::net
