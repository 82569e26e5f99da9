#include "net/transport/listener.h"

#include "net/transport/stream.h"
//
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <fmt/format.h>

#include "stillpoint/error.h"

namespace stillpoint::engine::net {
namespace {

namespace http = beast::http;
using std::chrono::seconds;

constexpr std::uint32_t max_header = 16384;
/// A body may pause for that long, and may fall that far behind a rate of this many bytes a second.
constexpr seconds patience{20};
constexpr std::size_t slowest = 200'000;

std::string text_of(beast::string_view text) { return {text.data(), text.size()}; }

/// One connection's requests, in turn.
class Exchange : public std::enable_shared_from_this<Exchange> {
 public:
  Exchange(Stream stream, Service& service, std::shared_ptr<void> ticket)
      : stream_(std::move(stream)), timer_(stream_.get_executor()), service_(service), ticket_(std::move(ticket)) {}

  void start() {
    allow(patience);
    stream_.shake_hands(true, [self = shared_from_this()](Failure failure) {
      if (!failure) self->read_header();
    });
  }

 private:
  using Parser = http::request_parser<http::string_body>;

  void allow(Clock::duration time) {
    timer_.expires_after(time);
    // A wait that has ended and is yet to be heard of cannot be canceled, so only the timer knows what is due.
    timer_.async_wait([weak = weak_from_this()](Failure /*canceled*/) {
      const auto self = weak.lock();
      if (self && !self->upgraded_ && self->timer_.expiry() <= Clock::now()) self->stream_.close();
    });
  }

  Stream::Done then(void (Exchange::*next)()) {
    return [self = shared_from_this(), next](Failure failure, std::size_t /*count*/) {
      failure ? self->fail(failure) : ((*self).*next)();
    };
  }

  void read_header() {
    allow(patience);
    request_ = {};
    admission_ = {};
    parser_ = std::make_unique<Parser>();
    parser_->header_limit(max_header);
    parser_->body_limit(UINT64_MAX);
    header_bytes_ = 0;
    // Beast reads no more at a time than its buffer has room for.
    buffer_.reserve(max_header);
    parse_header();
  }

  /// Beast's own limit holds only for what it has yet to parse, so fields that come one by one could go on for ever.
  void parse_header() {
    Failure failure;
    const std::size_t used = parser_->put(buffer_.data(), failure);
    buffer_.consume(used);
    header_bytes_ += used;
    const bool partial = failure == http::error::need_more;
    if (header_bytes_ + (partial ? buffer_.size() + 1 : 0) > max_header) return fail(http::error::header_limit);
    if (!partial) return failure ? fail(failure) : admit();
    stream_.async_read_some(buffer_.prepare(max_header - buffer_.size()),
                            [self = shared_from_this()](Failure ended, std::size_t count) {
                              self->buffer_.commit(count);
                              if (!ended) self->parse_header();
                            });
  }

  void admit() {
    const auto& message = parser_->get();
    request_ = {text_of(message.method_string()), text_of(message.target())};
    for (const auto& field : message) {
      std::string& value = request_.headers[lower_case(text_of(field.name_string()))];
      value += (value.empty() ? "" : ", ") + text_of(field.value());
    }
    admission_ = service_.admit(request_);
    if (admission_.refusal) return respond(*admission_.refusal);
    if (admission_.upgrade) {
      upgraded_ = true;
      return service_.greet(accept_peer(std::move(stream_), message, ticket_));
    }
    const std::uint64_t length = parser_->content_length().value_or(parser_->chunked() ? admission_.max_body : 0);
    if (length > admission_.max_body) return fail(http::error::body_limit);
    parser_->body_limit(admission_.max_body);
    allow(patience);
    body_began_ = Clock::now();
    if (admission_.spool) buffer_.reserve(buffer_.max_size());
    if (lower_case(request_.header("expect")) != "100-continue") return read_body();
    write("HTTP/1.1 100 Continue\r\n\r\n", &Exchange::read_body);
  }

  void read_body() {
    if (parser_->is_done()) return answer();
    http::async_read_some(stream_, buffer_, *parser_, then(&Exchange::take_body));
  }

  void take_body() {
    std::string& body = parser_->get().body();
    if (admission_.spool && !admission_.spool->append(std::exchange(body, {})))
      return respond(service_.complain(507, "the server could not store the upload: its disk may be full"));
    const std::size_t received = admission_.spool ? admission_.spool->size() : body.size();
    const Clock::duration lead = body_began_ + seconds(received / slowest) - Clock::now();
    allow(patience + std::min(lead, Clock::duration::zero()));
    read_body();
  }

  void answer() {
    timer_.expires_at(Clock::time_point::max());
    request_.body = std::move(parser_->get().body());
    Request whole{request_.method, request_.target, request_.headers, std::move(request_.body),
                  std::move(admission_.spool)};
    service_.answer(std::move(whole),
                    [self = shared_from_this()](const Response& response) { self->respond(response); });
  }

  void fail(Failure failure) {
    if (failure == http::error::body_limit) {
      respond(service_.complain(413, fmt::format("the body is past the limit of {} MiB", admission_.max_body >> 20)));
    } else if (failure == http::error::header_limit || failure == http::error::buffer_overflow) {
      respond(service_.complain(431, "the headers are past the limit of 16 KiB"));
    } else if (failure.category() == make_error_code(http::error::bad_method).category() &&
               failure != http::error::end_of_stream && failure != http::error::partial_message) {
      respond(service_.complain(400, "the request is not valid HTTP/1.1: " + failure.message()));
    }
  }

  void respond(const Response& response) {
    const bool more = parser_->is_done() && parser_->keep_alive();
    std::string text = fmt::format("HTTP/1.1 {} {}\r\nConnection: {}\r\n", response.status,
                                   text_of(http::obsolete_reason(http::int_to_status(response.status))),
                                   more ? "keep-alive" : "close");
    if (response.status != 204)
      text += fmt::format("Content-Type: {}\r\nContent-Length: {}\r\n", response.type, response.body.size());
    for (const auto& [name, value] : response.headers) text += fmt::format("{}: {}\r\n", name, value);
    text += "\r\n";
    if (request_.method != "HEAD") text += response.body;
    allow(patience + seconds(text.size() / slowest));
    write(std::move(text), more ? &Exchange::read_header : &Exchange::finish);
  }

  void write(std::string text, void (Exchange::*next)()) {
    const auto own = std::make_shared<std::string>(std::move(text));
    asio::async_write(stream_, asio::buffer(*own),
                      [own, done = then(next)](Failure failure, std::size_t count) { done(failure, count); });
  }

  void finish() {
    allow(seconds(2));
    stream_.drain([self = shared_from_this()](Failure /*failure*/) {});
  }

  Stream stream_;
  asio::steady_timer timer_;
  Service& service_;
  std::shared_ptr<void> ticket_;
  beast::flat_buffer buffer_{std::size_t{4} * max_header};
  std::unique_ptr<Parser> parser_;
  std::size_t header_bytes_ = 0;
  Clock::time_point body_began_;
  Request request_;
  Service::Admission admission_;
  bool upgraded_ = false;
};

std::shared_ptr<asio::ssl::context> tls_from(const std::string& certificate, const std::string& key) {
  if (certificate.empty() && key.empty()) return nullptr;
  if (certificate.empty() || key.empty()) throw Error("a certificate and its key go together: give both");
  auto context = std::make_shared<asio::ssl::context>(asio::ssl::context::tls_server);
  SSL_CTX* const own = context->native_handle();
  SSL_CTX_set_min_proto_version(own, TLS1_2_VERSION);
  // Or it would ask at the terminal.
  context->set_password_callback([](std::size_t /*most*/, auto /*purpose*/) { return std::string(); });
  if (SSL_CTX_use_certificate_chain_file(own, certificate.c_str()) != 1)
    throw Error(fmt::format("cannot read a certificate from '{}': give a PEM file", certificate));
  if (SSL_CTX_use_PrivateKey_file(own, key.c_str(), SSL_FILETYPE_PEM) != 1 || SSL_CTX_check_private_key(own) != 1)
    throw Error(fmt::format("'{}' is not the key of '{}': give its PEM file, with no password", key, certificate));
  return context;
}

}  // namespace

struct Listener::State : std::enable_shared_from_this<State> {
  explicit State(Loop& loop) : acceptor(loop.context()), pause(loop.context()) {}

  void accept(Service& service) {
    acceptor.async_accept([self = shared_from_this(), &service](Failure failure, Tcp::socket socket) {
      if (!self->acceptor.is_open()) return;
      if (!failure && self->ticket.use_count() <= max_connections) {
        socket.set_option(Tcp::no_delay(true), failure);  // NOLINT(bugprone-unused-return-value)
        std::make_shared<Exchange>(Stream(std::move(socket), self->tls), service, self->ticket)->start();
      }
      // With no file to spare, the same connection would fail again at once.
      self->pause.expires_after(std::chrono::milliseconds(failure ? 100 : 0));
      self->pause.async_wait([self, &service](Failure /*canceled*/) { self->accept(service); });
    });
  }

  Tcp::acceptor acceptor;
  asio::steady_timer pause;
  std::shared_ptr<asio::ssl::context> tls;
  std::shared_ptr<void> ticket = std::make_shared<int>();
  Address address;
};

Listener::Listener(Loop& loop, const Address& address, const std::string& certificate, const std::string& key)
    : state_(std::make_shared<State>(loop)) {
  state_->tls = tls_from(certificate, key);
  try {
    const Tcp::endpoint place =
        Tcp::resolver(loop.context()).resolve(address.host, std::to_string(address.port)).begin()->endpoint();
    state_->acceptor = Tcp::acceptor(loop.context(), place);
  } catch (const boost::system::system_error& error) {
    throw Error(fmt::format("cannot listen on {}: {}. Choose another address, or port 0 for any that is free",
                            address.authority(), error.code().message()));
  }
  state_->address = {state_->tls != nullptr, address.host, state_->acceptor.local_endpoint().port()};
}

Listener::~Listener() { stop(); }

const Address& Listener::address() const { return state_->address; }
bool Listener::is_loopback() const { return state_->acceptor.local_endpoint().address().is_loopback(); }
void Listener::serve(Service& service) { state_->accept(service); }

void Listener::stop() {
  Failure ignored;
  state_->acceptor.close(ignored);  // NOLINT(bugprone-unused-return-value)
}

}  // namespace stillpoint::engine::net
