#pragma once

#include <filesystem>
#include <fstream>
#include <map>
#include <optional>
#include <vector>

#include "net/transport/websocket.h"

namespace stillpoint::engine::net {

/// Holds a large request body on disk while it arrives. The file is unlinked at once, so it disappears however the
/// process ends.
class SpoolFile {
 public:
  /// Throws `std::runtime_error` if no file can be created in the folder.
  explicit SpoolFile(const std::filesystem::path& folder);

  /// Returns false if the bytes could not be written, for example because the disk is full.
  [[nodiscard]] bool append(std::string_view bytes);
  [[nodiscard]] std::size_t size() const { return size_; }
  /// Returns everything that has been appended.
  std::string read();

 private:
  std::fstream stream_;
  std::size_t size_ = 0;
};

/// An HTTP request.
struct Request {
  std::string method;
  std::string target;
  std::map<std::string, std::string, std::less<>> headers;  ///< The names are in lower case.
  std::string body;
  std::shared_ptr<SpoolFile> spool;  ///< Holds the body instead of `body`, if the admission provided a file.

  /// Returns a header's value, which is empty if the header is absent.
  [[nodiscard]] std::string_view header(std::string_view name) const {
    const auto found = headers.find(name);
    return found == headers.end() ? std::string_view() : found->second;
  }
  [[nodiscard]] std::string_view path() const { return std::string_view(target).substr(0, target.find('?')); }
};

struct Response {
  int status = 200;
  std::string type;  ///< The Content-Type.
  std::string body;
  std::vector<std::pair<std::string, std::string>> headers;
};

/// Handles the requests that arrive at a `Listener`. Its functions are called on the loop's thread.
class Service {
 public:
  /// The decision on a request whose header has been read.
  struct Admission {
    std::optional<Response> rejection;  ///< If set, this is sent, and the body is not read.
    bool upgrade = false;               ///< Whether to upgrade the connection to a WebSocket.
    std::size_t max_body = std::size_t{1} << 20;
    std::shared_ptr<void> ticket;      ///< Kept alive until the request has been answered.
    std::shared_ptr<SpoolFile> spool;  ///< If set, the body is written here instead of being kept in memory.
  };
  using Reply = std::function<void(Response)>;

  virtual ~Service() = default;
  /// Decides how to treat a request, before any of its body has been read.
  virtual Admission admit(const Request& request) = 0;
  /// Handles a complete request. It must call `reply` exactly once, either now or later.
  virtual void answer(Request request, const Reply& reply) = 0;
  /// Builds the response to a request that could not be read or stored.
  virtual Response transport_error_response(int status, std::string_view message) = 0;
  /// Takes over a connection that was upgraded to a WebSocket.
  virtual void add_peer(const std::shared_ptr<Peer>& peer) = 0;
};

/// Serves HTTP/1.1 and WebSocket connections on one port.
class Listener {
 public:
  static constexpr long max_connections = 8192;

  /// Binds the port, but accepts no connections until `serve` is called. If a certificate and its key are given, as PEM
  /// files, the listener accepts only TLS. Throws `Error` if the port or the files cannot be used.
  Listener(Loop& loop, const Address& address, const std::string& certificate, const std::string& key);
  ~Listener();
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;

  /// Returns the bound address, with the actual port if port 0 was requested.
  [[nodiscard]] const Address& address() const;
  [[nodiscard]] bool is_loopback() const;

  /// Starts to accept connections. The service must exist for as long as the loop runs.
  void serve(Service& service);
  /// Stops accepting connections. Existing connections stay open.
  void stop();

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace stillpoint::engine::net
