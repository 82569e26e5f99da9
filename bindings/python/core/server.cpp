// `Server`.

#include <mutex>

#include <unistd.h>

#include "core/calls.h"

namespace stillpoint::python {
namespace {

/// A server that Python's threads can share, and that can be closed before it is destroyed.
class SharedServer {
 public:
  SharedServer(const std::string& file_or_preset, ServerOptions options) : state_(std::make_shared<State>()) {
    // Any thread may log, so the lines wait for the next tick.
    options.log = [state = state_.get()](std::string_view line) {
      const std::scoped_lock lock(state->mutex);
      state->log.emplace_back(line);
    };
    state_->server = std::make_shared<Server>(file_or_preset, options);
  }

  [[nodiscard]] std::shared_ptr<Server> get() const {
    if (state_->process != getpid()) throw Error("the server belongs to the process that this one was forked from");
    const std::scoped_lock lock(state_->mutex);
    if (!state_->server) throw Error("the server is closed");
    return state_->server;
  }

  /// A `run` on another thread keeps the server until it has saved the world.
  void close() const { state_->close(); }

  [[nodiscard]] std::vector<std::string> take_log() const {
    const std::scoped_lock lock(state_->mutex);
    return std::exchange(state_->log, {});
  }

 private:
  struct State {
    ~State() { close(); }

    void close() {
      // A forked child has none of the server's threads, and must leave its parent's files alone.
      static auto* const abandoned = new std::vector<std::shared_ptr<Server>>();
      if (process != getpid()) abandoned->push_back(std::move(server));
      std::unique_lock lock(mutex);
      const std::shared_ptr<Server> closing = std::move(server);
      lock.unlock();
      if (closing) closing->stop();
    }

    std::mutex mutex;
    std::vector<std::string> log;
    std::shared_ptr<Server> server;
    pid_t process = getpid();
  };

  std::shared_ptr<State> state_;
};

/// Returns a callback that replaces its argument with what a Python function returns. None gives no callback.
template <class Value>
std::function<void(Value&)> decider_of(nb::handle function, const char* name) {
  if (function.is_none()) return {};
  return [function, name](Value& value) {
    LibraryCall::call_back([&] { value = Argument<Value>(function(to_python(value)), name).value; });
  };
}

void run_server(const SharedServer& self, nb::handle on_tick, nb::handle on_request, nb::handle on_move) {
  const auto decide_request = decider_of<Request>(on_request, "the request");
  const auto decide_move = decider_of<PlayerMove>(on_move, "the move");
  const LibraryCall released;
  // A signal's exception must come between two ticks, and not in the middle of the physics.
  const InterruptScope uninterrupted([] {});
  const std::shared_ptr<Server> server = self.get();
  server->on_request(decide_request);
  server->on_move(decide_move);
  server->run([&](const Tick& tick) { LibraryCall::call_back([&] { on_tick(to_python(tick)); }); });
}

template <class Result, class... Parameters, class Method, class... Names>
void forward_to(nb::class_<SharedServer>& owner, const char* name, Method method, Names... names) {
  const auto call = [method](const SharedServer& self, const auto&... values) {
    return std::invoke(method, *self.get(), values...);
  };
  define_method<SharedServer, Result, Parameters...>(owner, name, call, names...);
}

}  // namespace

void define_server(nb::module_& module) {
  nb::class_<SharedServer> server(module, "Server");
  define(
      module, "serve",
      +[](const std::string& world, const ServerOptions& options) { return SharedServer(world, options); },
      "file_or_preset", "options");
  define(module, "add_token", add_token, "database", "name", "admin");
  define(module, "revoke_token", revoke_token, "database", "name");
  define(server, "close", &SharedServer::close);
  define(server, "take_log", &SharedServer::take_log);
  server.def("run", run_server, nb::arg(), nb::arg().none(), nb::arg().none());
  forward_to<World>(server, "world", &Server::world);
  forward_to<std::string>(server, "url", &Server::url);
  forward_to<void>(server, "stop", &Server::stop);
  forward_to<void, ObjectId, std::string>(server, "send", &Server::send, "player", "data");
  forward_to<void, Position, double, std::string, Frame>(server, "send_near", &Server::send_near, "center", "radius",
                                                         "data", "frame");
  forward_to<void, ObjectId, Vec3>(server, "push", &Server::push, "player", "velocity");
  forward_to<Abilities, ObjectId>(server, "abilities", &Server::abilities, "player");
  forward_to<void, ObjectId, Abilities>(server, "set_abilities", &Server::set_abilities, "player", "abilities");
  forward_to<ObjectId, ObjectId>(server, "driver", &Server::driver, "vehicle");
  forward_to<ObjectId, ObjectId>(server, "carrier", &Server::carrier, "player");
  forward_to<void, std::string, std::string>(server, "set_team", &Server::set_team, "account", "team");
  forward_to<std::string, std::string>(server, "team", &Server::team, "account");
  forward_to<void, ObjectId, std::string>(server, "set_owner", &Server::set_owner, "id", "owner");
}

}  // namespace stillpoint::python
