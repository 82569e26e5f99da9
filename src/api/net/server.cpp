#include "stillpoint/server.h"

#include <sstream>

#include "api/world/state.h"
#include "net/server/server.h"
#include "world/file/world_file.h"

namespace stillpoint {

static_assert(all_have_number(0, PlayerEvent::Kind::joined, engine::server::PlayerEvent::Kind::joined));
static_assert(all_have_number(1, PlayerEvent::Kind::left, engine::server::PlayerEvent::Kind::left));
static_assert(all_have_number(2, PlayerEvent::Kind::message, engine::server::PlayerEvent::Kind::message));

/// The server runs on the world that the application sees, and takes that world's write lock to change it.
struct Server::State {
  State(engine::server::Settings settings, const std::string& file_or_preset) {
    std::istringstream text(settings.world_text);
    shared = std::make_shared<WorldState>(engine::read_world(text, file_or_preset), engine::Simulation::default_rate);
    settings.exclusively = [this](const std::function<void()>& work) {
      const auto lock = shared->write();
      work();
      shared->publish_edits();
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

Server::Server(const std::string& file_or_preset, const ServerOptions& options) {
  engine::server::Settings settings = engine::server::settings_for(file_or_preset);
  if (!options.database.empty()) settings.database = options.database;
  settings.accept_new_ground = options.accept_new_ground;
  settings.listen = options.listen;
  settings.public_url = options.public_url;
  settings.allowed_origins = options.allowed_origins;
  settings.certificate = options.certificate;
  settings.key = options.key;
  settings.no_tls = options.no_tls;
  settings.bandwidth = options.bandwidth;
  settings.log = options.log;
  state_ = std::make_unique<State>(std::move(settings), file_or_preset);
}

Server::~Server() = default;

World Server::world() const { return WorldState::handle(state_->shared); }
std::string Server::url() const { return state_->server->url(); }
void Server::stop() { state_->server->stop(); }

void Server::run(const std::function<void(const Tick&)>& on_tick) {
  if (!on_tick) return state_->server->run();
  state_->server->run([&](const auto& events, const auto& contacts) {
    Tick tick{.seconds = engine::protocol::tick_seconds, .contacts = to_public(contacts)};
    for (const engine::server::PlayerEvent& event : events)
      tick.events.push_back(
          {static_cast<PlayerEvent::Kind>(event.kind), to_public(event.player), event.name, event.bytes});
    on_tick(tick);
  });
}

void Server::send(ObjectId player, std::string_view bytes) {
  state_->server->send(to_engine(player), std::string(bytes));
}

void Server::send_near(const Position& center, double radius, std::string_view bytes, Frame frame) {
  state_->server->send_near(to_engine(frame), to_engine(center), radius, std::string(bytes));
}

}  // namespace stillpoint
