#include "net/transport/stream.h"

namespace stillpoint::engine::net {

Stream::Parts::Parts(Tcp::socket connected, std::shared_ptr<asio::ssl::context> tls_context)
    : socket(std::move(connected)), context(std::move(tls_context)) {
  if (context) tls.emplace(socket, *context);
}

void Stream::handshake(bool as_server, const std::function<void(ErrorCode)>& done) const {
  std::optional<asio::ssl::stream<Tcp::socket&>>& tls = parts_->tls;
  if (!tls) return done({});
  tls->async_handshake(as_server ? asio::ssl::stream_base::server : asio::ssl::stream_base::client, done);
}

void Stream::close() const {
  ErrorCode ignored;
  parts_->socket.close(ignored);  // NOLINT(bugprone-unused-return-value): it returns the same error code.
}

void Stream::read(asio::mutable_buffer buffer, Done done) const {
  auto& tls = parts_->tls;
  tls ? tls->async_read_some(buffer, std::move(done)) : parts_->socket.async_read_some(buffer, std::move(done));
}

void Stream::write(Done done) const {
  parts_->progress = Clock::now();
  const asio::const_buffer buffer = asio::buffer(parts_->write_buffer);
  auto& tls = parts_->tls;
  if (!tls) return parts_->socket.async_write_some(buffer, std::move(done));
  // TLS uses its state even to complete a canceled write. For Beast's pings, nothing else keeps that state alive.
  tls->async_write_some(buffer, Done([kept = parts_, done = std::move(done)](ErrorCode error, std::size_t count) {
                          done(error, count);
                        }));
}

void Stream::drain(const std::function<void(ErrorCode)>& done) const {
  ErrorCode ignored;
  parts_->socket.shutdown(Tcp::socket::shutdown_send, ignored);  // NOLINT(bugprone-unused-return-value)
  const auto discarded = std::make_shared<std::string>(16384, '\0');
  parts_->socket.async_read_some(
      asio::buffer(*discarded),
      Done([this, discarded, done](ErrorCode error, std::size_t /*count*/) { error ? done({}) : drain(done); }));
}

}  // namespace stillpoint::engine::net
