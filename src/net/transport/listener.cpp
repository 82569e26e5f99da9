#include "net/transport/listener.h"

#include "base/errors.h"
#include "net/transport/stream.h"
//
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <fmt/format.h>

#include "base/paths.h"
#include "net/transport/crypto.h"

namespace stillpoint::engine::net {
namespace {

namespace http = beast::http;
using std::chrono::seconds;

constexpr std::uint32_t max_header_bytes = 16384;
/// A transfer may stall for this long, and may fall this far behind `min_bytes_per_second`.
constexpr seconds stall_timeout{20};
constexpr std::size_t min_bytes_per_second = 200'000;

std::string text_of(beast::string_view text) { return {text.data(), text.size()}; }

/// Serves the HTTP requests of one connection, in order. It is owned by its pending handlers, so it is destroyed when
/// the connection ends or is upgraded to a WebSocket.
class HttpSession : public std::enable_shared_from_this<HttpSession> {
 public:
  HttpSession(Stream stream, Service& service, std::shared_ptr<void> connection_slot)
      : stream_(std::move(stream)),
        timer_(stream_.get_executor()),
        service_(service),
        connection_slot_(std::move(connection_slot)) {}

  void start() {
    set_timeout(stall_timeout);
    stream_.handshake(true, [self = shared_from_this()](ErrorCode error) {
      if (!error) self->read_header();
    });
  }

 private:
  using Parser = http::request_parser<http::string_body>;

  /// Closes the connection after this time, unless the timeout is set again first.
  void set_timeout(Clock::duration time) {
    timer_.expires_after(time);
    // A handler that is already queued cannot be canceled, so it must check the timer's current expiry.
    timer_.async_wait([weak = weak_from_this()](ErrorCode /*canceled*/) {
      const auto self = weak.lock();
      if (self && !self->upgraded_ && self->timer_.expiry() <= Clock::now()) self->stream_.close();
    });
  }

  /// Returns a completion handler that continues with `next`, or reports the error.
  Stream::Done then(void (HttpSession::*next)()) {
    return [self = shared_from_this(), next](ErrorCode error, std::size_t /*count*/) {
      error ? self->fail(error) : ((*self).*next)();
    };
  }

  void read_header() {
    set_timeout(stall_timeout);
    request_ = {};
    admission_ = {};
    parser_ = std::make_unique<Parser>();
    parser_->header_limit(max_header_bytes);
    parser_->body_limit(UINT64_MAX);
    header_bytes_ = 0;
    // Beast reads only as much at a time as its buffer has room for.
    buffer_.reserve(max_header_bytes);
    parse_header();
  }

  /// Counts the header's bytes here because Beast's limit applies only to unparsed input. Fields that arrive one at a
  /// time could otherwise go on forever.
  void parse_header() {
    ErrorCode error;
    const std::size_t used = parser_->put(buffer_.data(), error);
    buffer_.consume(used);
    header_bytes_ += used;
    const bool partial = error == http::error::need_more;
    if (header_bytes_ + (partial ? buffer_.size() + 1 : 0) > max_header_bytes) return fail(http::error::header_limit);
    if (!partial) return error ? fail(error) : admit();
    stream_.async_read_some(buffer_.prepare(max_header_bytes - buffer_.size()),
                            [self = shared_from_this()](ErrorCode read_error, std::size_t count) {
                              self->buffer_.commit(count);
                              if (!read_error) self->parse_header();
                            });
  }

  /// Lets the service decide, from the header alone, whether to reject the request, upgrade it or read its body.
  void admit() {
    const auto& message = parser_->get();
    request_ = {text_of(message.method_string()), text_of(message.target())};
    for (const auto& field : message) {
      std::string& value = request_.headers[lower_case(text_of(field.name_string()))];
      value += (value.empty() ? "" : ", ") + text_of(field.value());
    }
    admission_ = service_.admit(request_);
    if (admission_.rejection) return respond(*admission_.rejection);
    if (admission_.upgrade) {
      upgraded_ = true;
      return service_.add_peer(accept_websocket(std::move(stream_), message, connection_slot_));
    }
    const std::uint64_t length = parser_->content_length().value_or(parser_->chunked() ? admission_.max_body : 0);
    if (length > admission_.max_body) return fail(http::error::body_limit);
    parser_->body_limit(admission_.max_body);
    set_timeout(stall_timeout);
    body_start_ = Clock::now();
    if (admission_.spool) buffer_.reserve(buffer_.max_size());
    if (lower_case(request_.header("expect")) != "100-continue") return read_body();
    write("HTTP/1.1 100 Continue\r\n\r\n", &HttpSession::read_body);
  }

  void read_body() {
    if (parser_->is_done()) return answer();
    http::async_read_some(stream_, buffer_, *parser_, then(&HttpSession::store_body));
  }

  void store_body() {
    std::string& body = parser_->get().body();
    if (admission_.spool && !admission_.spool->append(std::exchange(body, {})))
      return reject(507, "the server could not store the upload: its disk may be full");
    const std::size_t received = admission_.spool ? admission_.spool->size() : body.size();
    const Clock::duration lead = body_start_ + seconds(received / min_bytes_per_second) - Clock::now();
    set_timeout(stall_timeout + std::min(lead, Clock::duration::zero()));
    read_body();
  }

  void answer() {
    timer_.expires_at(Clock::time_point::max());
    Request complete{request_.method, request_.target, request_.headers, std::move(parser_->get().body()),
                     std::move(admission_.spool)};
    service_.answer(std::move(complete),
                    [self = shared_from_this()](const Response& response) { self->respond(response); });
  }

  /// Responds to a request that could not be read. A network error or an early end gets no response.
  void fail(ErrorCode error) {
    if (error == http::error::body_limit) {
      reject(413, fmt::format("the body is past the limit of {} MiB", admission_.max_body >> 20));
    } else if (error == http::error::header_limit || error == http::error::buffer_overflow) {
      reject(431, "the headers are past the limit of 16 KiB");
    } else if (error.category() == make_error_code(http::error::bad_method).category() &&
               error != http::error::end_of_stream && error != http::error::partial_message) {
      reject(400, "the request is not valid HTTP/1.1: " + error.message());
    }
  }

  void reject(int status, std::string_view message) { respond(service_.transport_error_response(status, message)); }

  void respond(const Response& response) {
    const bool keep_alive = parser_->is_done() && parser_->keep_alive();
    std::string text = fmt::format("HTTP/1.1 {} {}\r\nConnection: {}\r\n", response.status,
                                   text_of(http::obsolete_reason(http::int_to_status(response.status))),
                                   keep_alive ? "keep-alive" : "close");
    if (response.status != 204)
      text += fmt::format("Content-Type: {}\r\nContent-Length: {}\r\n", response.type, response.body.size());
    for (const auto& [name, value] : response.headers) text += fmt::format("{}: {}\r\n", name, value);
    text += "\r\n";
    if (request_.method != "HEAD") text += response.body;
    set_timeout(stall_timeout + seconds(text.size() / min_bytes_per_second));
    write(std::move(text), keep_alive ? &HttpSession::read_header : &HttpSession::finish);
  }

  void write(std::string text, void (HttpSession::*next)()) {
    const auto bytes = std::make_shared<std::string>(std::move(text));
    asio::async_write(stream_, asio::buffer(*bytes),
                      [bytes, done = then(next)](ErrorCode error, std::size_t count) { done(error, count); });
  }

  void finish() {
    set_timeout(seconds(2));
    stream_.drain([self = shared_from_this()](ErrorCode /*failure*/) {});
  }

  Stream stream_;
  asio::steady_timer timer_;
  Service& service_;
  std::shared_ptr<void> connection_slot_;
  beast::flat_buffer buffer_{std::size_t{4} * max_header_bytes};
  std::unique_ptr<Parser> parser_;
  std::size_t header_bytes_ = 0;
  Clock::time_point body_start_;
  Request request_;
  Service::Admission admission_;
  bool upgraded_ = false;
};

std::shared_ptr<asio::ssl::context> make_tls_context(const std::string& certificate, const std::string& key) {
  if (certificate.empty() && key.empty()) return nullptr;
  if (certificate.empty() || key.empty()) throw Error("a certificate and its key go together: give both");
  auto context = std::make_shared<asio::ssl::context>(asio::ssl::context::tls_server);
  SSL_CTX* const native = context->native_handle();
  SSL_CTX_set_min_proto_version(native, TLS1_2_VERSION);
  // Without a callback, OpenSSL would prompt for a password on the terminal.
  context->set_password_callback([](std::size_t /*most*/, auto /*purpose*/) { return std::string(); });
  if (SSL_CTX_use_certificate_chain_file(native, certificate.c_str()) != 1)
    throw_error("cannot read a certificate from '{}': give a PEM file", certificate);
  if (SSL_CTX_use_PrivateKey_file(native, key.c_str(), SSL_FILETYPE_PEM) != 1 || SSL_CTX_check_private_key(native) != 1)
    throw_error("'{}' is not the key of '{}': give its PEM file, with no password", key, certificate);
  return context;
}

}  // namespace

SpoolFile::SpoolFile(const std::filesystem::path& folder) {
  const std::filesystem::path path = folder / (".stillpoint-upload-" + random_hex(8));
  stream_.open(path, std::ios::in | std::ios::out | std::ios::trunc | std::ios::binary);
  if (!stream_) throw std::runtime_error("cannot make a file for an upload in '" + utf8(folder) + "'");
  std::filesystem::remove(path);
}

bool SpoolFile::append(std::string_view bytes) {
  size_ += bytes.size();
  return static_cast<bool>(stream_ << bytes << std::flush);
}

std::string SpoolFile::read() {
  std::string bytes(size_, '\0');
  if (!stream_.seekg(0).read(bytes.data(), static_cast<std::streamsize>(size_)))
    throw std::runtime_error("an upload cannot be read back from the disk");
  return bytes;
}

struct Listener::State : std::enable_shared_from_this<State> {
  explicit State(Loop& loop) : acceptor(loop.context()), pause(loop.context()) {}

  void accept(Service& service) {
    acceptor.async_accept([self = shared_from_this(), &service](ErrorCode error, Tcp::socket socket) {
      if (!self->acceptor.is_open()) return;
      if (!error && self->connection_slot.use_count() <= max_connections) {
        socket.set_option(Tcp::no_delay(true), error);  // NOLINT(bugprone-unused-return-value)
        std::make_shared<HttpSession>(Stream(std::move(socket), self->tls), service, self->connection_slot)->start();
      }
      // If the process has run out of file descriptors, the same connection would fail again at once.
      self->pause.expires_after(std::chrono::milliseconds(error ? 100 : 0));
      self->pause.async_wait([self, &service](ErrorCode /*canceled*/) { self->accept(service); });
    });
  }

  Tcp::acceptor acceptor;
  asio::steady_timer pause;
  std::shared_ptr<asio::ssl::context> tls;
  /// Each connection holds a copy, so the use count is one more than the number of connections.
  std::shared_ptr<void> connection_slot = std::make_shared<int>();
  Address address;
};

Listener::Listener(Loop& loop, const Address& address, const std::string& certificate, const std::string& key)
    : state_(std::make_shared<State>(loop)) {
  state_->tls = make_tls_context(certificate, key);
  try {
    const Tcp::endpoint endpoint =
        Tcp::resolver(loop.context()).resolve(address.host, std::to_string(address.port)).begin()->endpoint();
    state_->acceptor = Tcp::acceptor(loop.context(), endpoint);
  } catch (const boost::system::system_error& error) {
    throw_error("cannot listen on {}: {}. Choose another address, or port 0 for any that is free", address.authority(),
                error.code().message());
  }
  state_->address = {state_->tls != nullptr, address.host, state_->acceptor.local_endpoint().port()};
}

Listener::~Listener() { stop(); }

const Address& Listener::address() const { return state_->address; }
bool Listener::is_loopback() const { return state_->acceptor.local_endpoint().address().is_loopback(); }
void Listener::serve(Service& service) { state_->accept(service); }

void Listener::stop() {
  ErrorCode ignored;
  state_->acceptor.close(ignored);  // NOLINT(bugprone-unused-return-value)
}

}  // namespace stillpoint::engine::net
