#include "net/transport/stream.h"

namespace stillpoint::engine::net {

Stream::Parts::Parts(Tcp::socket own, std::shared_ptr<asio::ssl::context> settings)
    : socket(std::move(own)), context(std::move(settings)) {
  if (context) tls.emplace(socket, *context);
}

void Stream::shake_hands(bool as_server, const std::function<void(Failure)>& done) const {
  std::optional<asio::ssl::stream<Tcp::socket&>>& tls = parts_->tls;
  if (!tls) return done({});
  tls->async_handshake(as_server ? asio::ssl::stream_base::server : asio::ssl::stream_base::client, done);
}

void Stream::close() const {
  Failure ignored;
  parts_->socket.close(ignored);  // NOLINT(bugprone-unused-return-value): it is the same failure.
}

void Stream::read(asio::mutable_buffer buffer, Done done) const {
  auto& tls = parts_->tls;
  tls ? tls->async_read_some(buffer, std::move(done)) : parts_->socket.async_read_some(buffer, std::move(done));
}

void Stream::write(Done done) const {
  parts_->progress = Clock::now();
  const asio::const_buffer buffer = asio::buffer(parts_->going);
  auto& tls = parts_->tls;
  if (!tls) return parts_->socket.async_write_some(buffer, std::move(done));
  // TLS uses its state even to end a canceled write, and nothing else keeps that for a ping of Beast's.
  tls->async_write_some(buffer, Done([kept = parts_, done = std::move(done)](Failure failure, std::size_t count) {
                          done(failure, count);
                        }));
}

void Stream::drain(const std::function<void(Failure)>& done) const {
  Failure ignored;
  parts_->socket.shutdown(Tcp::socket::shutdown_send, ignored);  // NOLINT(bugprone-unused-return-value)
  const auto waste = std::make_shared<std::string>(16384, '\0');
  parts_->socket.async_read_some(
      asio::buffer(*waste),
      Done([this, waste, done](Failure failure, std::size_t /*count*/) { failure ? done({}) : drain(done); }));
}

}  // namespace stillpoint::engine::net
