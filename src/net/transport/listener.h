#pragma once

#include <map>
#include <optional>
#include <vector>

#include "net/transport/socket.h"
#include "net/transport/spool_file.h"

namespace stillpoint::engine::net {

struct Request {
  std::string method;
  std::string target;
  std::map<std::string, std::string, std::less<>> headers;  ///< Their names are in lower case.
  std::string body;
  std::shared_ptr<SpoolFile> spool;  ///< Holds the body instead, if the admission asked for that.

  /// Empty if there is none.
  [[nodiscard]] std::string_view header(std::string_view name) const {
    const auto found = headers.find(name);
    return found == headers.end() ? std::string_view() : found->second;
  }
  [[nodiscard]] std::string_view path() const { return std::string_view(target).substr(0, target.find('?')); }
};

struct Response {
  int status = 200;
  std::string type;
  std::string body;
  std::vector<std::pair<std::string, std::string>> headers;
};

/// What answers on a port.
class Service {
 public:
  struct Admission {
    std::optional<Response> refusal;
    bool upgrade = false;  ///< To a WebSocket.
    std::size_t max_body = std::size_t{1} << 20;
    std::shared_ptr<void> ticket;      ///< Held until the request is answered.
    std::shared_ptr<SpoolFile> spool;  ///< If set, the body is written here and not kept in memory.
  };
  using Reply = std::function<void(Response)>;

  virtual ~Service() = default;
  /// By the headers, before any of the body is read.
  virtual Admission admit(const Request& request) = 0;
  /// Replies once, then or later.
  virtual void answer(Request request, const Reply& reply) = 0;
  /// For a request that could not be read.
  virtual Response complain(int status, std::string_view message) = 0;
  virtual void greet(const std::shared_ptr<Peer>& peer) = 0;
};

/// HTTP/1.1 and WebSocket on one port.
class Listener {
 public:
  static constexpr long max_connections = 8192;

  /// With a certificate and its key, which are PEM files, it speaks only TLS. It takes no connection before `serve`.
  Listener(Loop& loop, const Address& address, const std::string& certificate, const std::string& key);
  ~Listener();
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;

  /// With the port that it was given.
  [[nodiscard]] const Address& address() const;
  [[nodiscard]] bool is_loopback() const;

  /// The service must last for as long as the loop is run.
  void serve(Service& service);
  void stop();

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace stillpoint::engine::net
