// `Client`.

#include <mutex>

#include <unistd.h>

#include "core/calls.h"

namespace stillpoint::python {
namespace {

/// A client that Python's threads can share, and that can be closed before it is destroyed.
class SharedClient {
 public:
  SharedClient(const std::string& url, const ClientOptions& options) : state_(std::make_shared<State>()) {
    try {
      state_->client = std::make_unique<Client>(url, options);
    } catch (const Error&) {
      throw;
    } catch (const std::runtime_error& error) {
      throw ConnectionRefused(error.what());
    }
  }

  template <class Function>
  [[nodiscard]] auto with(const Function& function) const {
    const std::scoped_lock lock(state_->mutex);
    if (!state_->client) throw Error("the client is closed");
    if (state_->process != getpid())
      throw Error("the client belongs to the process that this one was forked from: make another");
    return function(*state_->client);
  }

  [[nodiscard]] bool is_connected() const {
    const std::scoped_lock lock(state_->mutex);
    return state_->client && state_->process == getpid() && state_->client->is_connected();
  }

  void close() const {
    const std::scoped_lock lock(state_->mutex);
    state_->close();
  }

 private:
  struct State {
    ~State() { close(); }

    void close() {
      // A forked child shares the socket with its parent, whose connection it must not end.
      if (process != getpid()) std::ignore = client.release();  // NOLINT(bugprone-unused-return-value)
      client.reset();
    }

    std::unique_ptr<Client> client;
    std::mutex mutex;
    pid_t process = getpid();
  };

  std::shared_ptr<State> state_;
};

/// Defines a method that calls a member function of the `Client`.
template <class Result, class... Parameters, class Method, class... Names>
void forward_to(nb::class_<SharedClient>& owner, const char* name, Method method, Names... names) {
  const auto call = [method](const SharedClient& self, const auto&... values) {
    return self.with([&](Client& client) { return std::invoke(method, client, values...); });
  };
  define_method<SharedClient, Result, Parameters...>(owner, name, call, names...);
}

}  // namespace

void define_client(nb::module_& module) {
  nb::class_<SharedClient> client(module, "Client");
  define(
      module, "connect",
      +[](const std::string& url, const ClientOptions& options) { return SharedClient(url, options); }, "url",
      "options");
  define(client, "close", &SharedClient::close);
  forward_to<World>(client, "world", &Client::world);
  forward_to<ObjectId>(client, "player", &Client::self);
  define(client, "is_connected", &SharedClient::is_connected);
  forward_to<std::vector<ClientEvent>, double>(client, "update", &Client::update, "seconds");
  forward_to<std::vector<ContactEvent>>(client, "contacts", &Client::contacts);
  forward_to<RequestId, std::string>(
      client, "go_to_viewpoint", [](Client& self, const std::string& name) { return self.go_to(name); }, "place");
  forward_to<RequestId, Motion>(
      client, "go_to", [](Client& self, const Motion& motion) { return self.go_to(motion); }, "place");
  forward_to<RequestId, Object>(client, "add", &Client::add, "object");
  forward_to<RequestId, ObjectId>(client, "remove", &Client::remove, "id");
  forward_to<RequestId, ObjectId, Motion>(client, "set_motion", &Client::set_motion, "id", "motion");
  forward_to<RequestId, ObjectId, std::string>(client, "set_data", &Client::set_data, "id", "data");
  forward_to<RequestId, Flatten>(client, "flatten", &Client::flatten, "edit");
  forward_to<RequestId, Brush>(client, "brush", &Client::brush, "brush");
  forward_to<RequestId, Clearing>(client, "clear", &Client::clear, "clearing");
  forward_to<RequestId, EditId>(client, "undo", &Client::undo, "edit");
  forward_to<ObjectId>(client, "vehicle", &Client::vehicle);
  forward_to<Abilities>(client, "abilities", &Client::abilities);
  forward_to<void>(client, "begin_batch", &Client::begin_batch);
  forward_to<RequestId>(client, "end_batch", &Client::end_batch);
  forward_to<void>(client, "cancel_batch", &Client::cancel_batch);
  forward_to<RequestId, ObjectId>(client, "drive", &Client::drive, "vehicle");
  forward_to<RequestId, ObjectId>(client, "ride", &Client::ride, "vehicle");
  forward_to<RequestId>(client, "alight", &Client::alight);
  forward_to<RequestId, ObjectId>(client, "dock", &Client::dock, "other");
  forward_to<RequestId, ObjectId>(client, "undock", &Client::undock, "other");
  forward_to<void, std::string>(client, "send", &Client::send, "data");
  forward_to<std::optional<Bytes>, std::string, std::string>(
      client, "model_file",
      [](Client& self, const std::string& model, const std::string& name) {
        std::optional<std::string> file = self.model_file(model, name);
        return file ? std::optional(Bytes{std::move(*file)}) : std::nullopt;
      },
      "model", "name");
}

}  // namespace stillpoint::python
