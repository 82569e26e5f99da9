#pragma once

#include <chrono>
#include <csignal>
#include <functional>
#include <thread>

#include <arpa/inet.h>
#include <fcntl.h>
#include <netinet/tcp.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/folder.h"

namespace stillpoint::engine::test {

/// Polls a condition for up to 90 seconds, so that a slow machine makes a test longer but does not fail it.
inline bool eventually(const std::function<bool()>& holds,
                       std::chrono::milliseconds pause = std::chrono::milliseconds(5)) {
  const auto limit = std::chrono::steady_clock::now() + std::chrono::seconds(90);
  while (!holds()) {
    if (std::chrono::steady_clock::now() > limit) return false;
    std::this_thread::sleep_for(pause);
  }
  return true;
}

/// Runs a shell command in a folder, and captures its output in files there. The destructor kills the process.
class Process {
 public:
  Process(const Folder& folder, const std::string& command) : folder_(folder) {
    std::string line =
        "cd '" + folder.path().string() + "' && exec >" + name_ + ".out 2>" + name_ + ".err && exec " + command;
    std::string shell = "sh";
    std::string flag = "-c";
    const std::array<char*, 4> words{shell.data(), flag.data(), line.data(), nullptr};
    if (posix_spawnp(&id_, "sh", nullptr, nullptr, words.data(), environ) != 0) throw std::runtime_error("no shell");
  }
  ~Process() { end(SIGKILL); }
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  [[nodiscard]] pid_t id() const { return id_; }
  [[nodiscard]] std::string out() const { return folder_.read(name_ + ".out"); }
  [[nodiscard]] std::string err() const { return folder_.read(name_ + ".err"); }
  bool has_ended() { return ended_ = ended_ || waitpid(id_, &status_, WNOHANG) == id_; }
  /// Sends a signal, waits for the process, and returns its exit status. Signal 0 only waits.
  int end(int signal) {
    if (!has_ended()) kill(id_, signal);
    eventually([&] { return has_ended(); });
    return ended_ && WIFEXITED(status_) ? WEXITSTATUS(status_) : -1;
  }
  /// Waits until the server prints the URL that it listens on, and returns that URL.
  std::string url() {
    eventually([&] { return has_ended() || out().ends_with('\n'); });
    const std::string line = out();
    if (!line.starts_with("listening on ")) throw std::runtime_error("the server did not start: " + err());
    return line.substr(13, line.find('\n') - 13);
  }

 private:
  const Folder& folder_;
  std::string name_ = "process" + std::to_string(std::random_device()());
  pid_t id_ = 0;
  int status_ = 0;
  bool ended_ = false;
};

inline int port_of(const std::string& url) { return std::stoi(url.substr(url.rfind(':') + 1)); }

/// A blocking TCP socket on loopback.
class Wire {
 public:
  explicit Wire(int own = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) : file(own) {
    const timeval patience{90, 0};
    const int on = 1;
    setsockopt(file, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    setsockopt(file, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  }
  ~Wire() { close(file); }
  Wire(const Wire&) = delete;
  Wire& operator=(const Wire&) = delete;

  [[nodiscard]] bool dial(int port) const {
    const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
    return connect(file, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
  }
  /// Listens on a free port, and returns the port.
  [[nodiscard]] int open() const {
    sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    if (bind(file, reinterpret_cast<sockaddr*>(&address), size) != 0 || listen(file, 16) != 0)
      throw std::runtime_error("no port");
    getsockname(file, reinterpret_cast<sockaddr*>(&address), &size);
    return ntohs(address.sin_port);
  }
  void write(std::string_view bytes) const { send(file, bytes.data(), bytes.size(), MSG_NOSIGNAL); }
  /// Returns an empty string at the end of the stream.
  [[nodiscard]] std::string read_some() const {
    std::string bytes(65536, '\0');
    bytes.resize(std::max<ssize_t>(recv(file, bytes.data(), bytes.size(), 0), 0));
    return bytes;
  }
  [[nodiscard]] std::string read_all() const {
    std::string all;
    for (std::string more; !(more = read_some()).empty();) all += more;
    return all;
  }

  int file;
};

struct Reply {
  int status = 0;  ///< Zero if no response came.
  std::string head;
  std::string body;
};

inline Reply exchange_bytes(const std::string& url, const std::string& request) {
  const Wire wire;
  if (!wire.dial(port_of(url))) return {};
  wire.write(request);
  const std::string text = wire.read_all();
  const std::size_t end = text.find("\r\n\r\n");
  if (end == std::string::npos) return {};
  return {std::stoi(text.substr(9, 3)), text.substr(0, end + 2), text.substr(end + 4)};
}

/// `line` is a method and a target. Each of `headers` ends in CRLF.
inline Reply http(const std::string& url, const std::string& line, const std::string& body = "",
                  const std::string& headers = "") {
  return exchange_bytes(
      url, line + " HTTP/1.1\r\n" +
               (headers.starts_with("Host") ? "" : "Host: 127.0.0.1:" + std::to_string(port_of(url)) + "\r\n") +
               headers + "Connection: close\r\nContent-Length: " + std::to_string(body.size()) + "\r\n\r\n" + body);
}

inline double metric_of(const std::string& url, const std::string& name) {
  const std::string text = http(url, "GET /metrics").body;
  return std::stod(text.substr(text.find("\nstillpoint_" + name + " ") + name.size() + 13));
}

/// A small, hilly planet that turns once in two hours.
inline constexpr const char* small_world = R"(format = 1
[[body]]
name = "isle"
radius = 1000000
day = 7200
layer = [{ wavelength = 900, amplitude = 40, octaves = 9 }]
[[viewpoint]]
name = "start"
at = [10, 20, 0]
[[viewpoint]]
name = "antipode"
at = [-10, -160, 0]
)";

/// The real program, serving a world from a folder of its own.
struct Served {
  explicit Served(const std::string& more = "", const std::string& flags = "") {
    folder.write("w.toml", small_world + more);
    start(flags);
  }

  /// Starts the server. A restart uses the same port.
  void start(const std::string& flags = "") {
    process.reset();
    process = std::make_unique<Process>(folder, "'" STILLPOINT_PROGRAM "' serve w.toml --listen 127.0.0.1:" +
                                                    std::to_string(url.empty() ? 0 : port_of(url)) + " " + flags);
    url = process->url();
  }
  /// Runs another command of the program, and returns its exit status and its output.
  [[nodiscard]] std::pair<int, std::string> run(const std::string& arguments) const {
    Process other(folder, "'" STILLPOINT_PROGRAM "' " + arguments);
    const int status = other.end(0);
    return {status, other.out() + other.err()};
  }
  [[nodiscard]] std::string token(const std::string& words) const {
    const std::string line = run("token add " + words + " --db w.db").second;
    return line.substr(0, line.size() - 1);
  }
  // NOLINTNEXTLINE(modernize-use-nodiscard): some are only for their effect.
  Reply ask(const std::string& line, const std::string& body = "", const std::string& token = "") const {
    return http(url, line, body, token.empty() ? "" : "Authorization: Bearer " + token + "\r\n");
  }
  /// Creates an object or an edit, and returns its id.
  // NOLINTNEXTLINE(modernize-use-nodiscard)
  std::string post(const std::string& what, const std::string& body, const std::string& token = "") const {
    const Reply reply = ask("POST /api/v1/" + what, body, token);
    if (reply.status != 201) throw std::runtime_error(reply.head + reply.body);
    return reply.body.substr(7, reply.body.rfind('"') - 7);
  }
  [[nodiscard]] double metric(const std::string& name) const { return metric_of(url, name); }

  Folder folder;
  std::unique_ptr<Process> process;
  std::string url;
};

}  // namespace stillpoint::engine::test
