#include "stillpoint/server.h"

#include <sstream>

#include "api/world/state.h"
#include "net/server/server.h"
#include "world/file/world_file.h"

namespace stillpoint {

/// The server runs on the world that the application sees, and takes that world's write lock to change it.
struct Server::State {
  State(engine::server::Settings settings, const std::string& file_or_preset) {
    std::istringstream text(settings.world_text);
    shared = std::make_shared<WorldState>(engine::read_world(text, file_or_preset), engine::Simulation::default_rate);
    settings.exclusively = [this](const std::function<void()>& work) {
      const auto lock = shared->write();
      work();
    };
    server = std::make_unique<engine::server::Server>(shared->world, shared->simulation, std::move(settings));
    shared->publish_edits();
  }
  ~State() {
    // The application may still hold the world, and be using it from another thread.
    const auto lock = shared->write();
    server.reset();
  }

  std::shared_ptr<WorldState> shared;
  std::unique_ptr<engine::server::Server> server;
};

Server::Server(const std::string& file_or_preset, const ServerOptions& options)
    : state_(std::make_unique<State>(engine::server::settings_for(file_or_preset, options), file_or_preset)) {}

Server::~Server() = default;

World Server::world() const { return WorldState::handle(state_->shared); }
std::string Server::url() const { return state_->server->url(); }
void Server::stop() { state_->server->stop(); }

void Server::run(const std::function<void(const Tick&)>& on_tick) {
  if (!on_tick) return state_->server->run();
  state_->server->run([&](const auto& events, const auto& contacts) {
    on_tick({engine::protocol::tick_seconds, events, to_public(contacts)});
  });
}

void Server::send(ObjectId player, std::string_view bytes) {
  state_->server->send(to_engine(player), std::string(bytes));
}

void Server::send_near(const Position& center, double radius, std::string_view bytes, Frame frame) {
  state_->server->send_near(to_engine(frame), to_engine(center), radius, std::string(bytes));
}

}  // namespace stillpoint
