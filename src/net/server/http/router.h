#pragma once

#include "net/server/http/access_control.h"
#include "net/server/http/model_uploads.h"

namespace stillpoint::engine::server {

/// The server's HTTP service. It checks each request's origin and token, finds its route, runs the handler, and turns
/// exceptions into error responses. It passes WebSocket connections on to `Sessions`.
class Router : public net::Service {
 public:
  /// `address` is the address that the server listens on.
  Router(AuthoritativeWorld& authority, Sessions& sessions, net::Loop& loop, const net::Address& address);

  Admission admit(const net::Request& request) override;
  void answer(net::Request request, const Reply& reply) override;
  net::Response transport_error_response(int status, std::string_view message) override;
  void add_peer(const std::shared_ptr<net::Peer>& peer) override { sessions_.add_connection(peer); }

 private:
  /// Throws `NotFound` for an unknown path, and an `HttpError` for a method that the path does not have.
  [[nodiscard]] const Route& find_route(const net::Request& request) const;
  /// With `may_retry`, it returns false and does not reply if the request has failed on what may be stale knowledge.
  bool dispatch(Call& call, bool may_retry = false);
  void login(const Call& call) const;

  AuthoritativeWorld& authority_;
  Sessions& sessions_;
  AccessControl access_;
  BackgroundWorker worker_;
  ModelUploads uploads_;
  std::vector<Route> routes_;
};

}  // namespace stillpoint::engine::server
