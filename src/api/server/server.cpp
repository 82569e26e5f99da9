#include "stillpoint/server.h"

#include <sstream>

#include "api/server/game.h"
#include "api/world/state.h"
#include "base/paths.h"
#include "net/server/server.h"
#include "net/storage/saved_world.h"
#include "world/file/world_file.h"

namespace stillpoint {

std::string add_token(const std::string& database, const std::string& name, bool admin) {
  engine::store::check_name(name);
  engine::store::Store saved(engine::path_from_utf8(database), true);
  return engine::store::Tokens(saved).add(name, admin);
}

void revoke_token(const std::string& database, const std::string& name) {
  engine::store::Store saved(engine::path_from_utf8(database), false);
  engine::store::Tokens(saved).revoke(name);
}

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
    game.emplace(*shared, *server);
    shared->publish_edits();
  }
  ~State() {
    // The application may still hold the world, and be using it from another thread.
    const auto lock = shared->write();
    server.reset();
  }

  std::shared_ptr<WorldState> shared;
  std::optional<GameAdapter> game;
  std::unique_ptr<engine::server::Server> server;
};

Server::Server(const std::string& file_or_preset, const ServerOptions& options)
    : state_(std::make_unique<State>(engine::server::settings_for(file_or_preset, options), file_or_preset)) {}

Server::~Server() = default;

World Server::world() const { return WorldState::handle(state_->shared); }
std::string Server::url() const { return state_->server->url(); }
void Server::stop() { state_->server->stop(); }

void Server::on_request(std::function<void(Request&)> decide) { state_->game.value().on_request(std::move(decide)); }

void Server::on_move(std::function<void(PlayerMove&)> decide) { state_->game.value().on_move(std::move(decide)); }

void Server::run(const std::function<void(const Tick&)>& on_tick) {
  GameAdapter& game = state_->game.value();
  if (on_tick) game.follow_requests();
  state_->server->run([&](const auto& events, const auto& contacts) {
    game.rethrow();
    std::vector<RequestResult> results = game.take_results();
    if (on_tick) on_tick({engine::protocol::tick_seconds, events, to_public(contacts), std::move(results)});
  });
  game.rethrow();
  // The changes that were saved at the very end must not be lost on the game.
  if (std::vector<RequestResult> results = game.take_results(); on_tick && !results.empty()) {
    on_tick({.results = std::move(results)});
    const auto lock = state_->shared->write();
    state_->server->authority().storage->flush();
  }
}

void Server::push(ObjectId player, const Vec3& velocity) {
  const auto lock = state_->shared->write();
  state_->server->sessions().player(to_engine(player)).push(to_engine(velocity));
}

Abilities Server::abilities(ObjectId player) const {
  const auto lock = state_->shared->read();
  return state_->server->sessions().player(to_engine(player)).abilities();
}

void Server::set_abilities(ObjectId player, const Abilities& abilities) {
  const auto lock = state_->shared->write();
  state_->server->sessions().player(to_engine(player)).set_abilities(abilities);
}

ObjectId Server::driver(ObjectId vehicle) const {
  const auto lock = state_->shared->read();
  return to_public(state_->shared->world.objects.at(to_engine(vehicle)).network.driver);
}

ObjectId Server::carrier(ObjectId player) const {
  const auto lock = state_->shared->read();
  const engine::Object* const object = state_->server->sessions().player(to_engine(player)).object();
  return object != nullptr ? to_public(object->network.carrier) : ObjectId();
}

void Server::set_team(std::string_view account, std::string_view team) {
  engine::store::check_name(account);
  if (!team.empty()) engine::store::check_name(team);
  const auto lock = state_->shared->write();
  state_->server->authority().persistence.save_team(std::string(account), std::string(team));
}

std::string Server::team(std::string_view account) const {
  const auto lock = state_->shared->read();
  return state_->server->authority().ownership.team_of(std::string(account));
}

void Server::set_owner(ObjectId id, std::string_view owner) {
  constexpr std::string_view prefix = engine::store::team_prefix;
  if (!owner.empty()) engine::store::check_name(owner.substr(owner.starts_with(prefix) ? prefix.size() : 0));
  const auto lock = state_->shared->write();
  engine::Object object = state_->shared->world.objects.at(to_engine(id));
  if (object.network.player) throw Error("a player belongs to its token: give an object");
  object.network.owner = owner;
  state_->shared->simulation.change(std::move(object));
}

void Server::send(ObjectId player, std::string_view bytes) {
  state_->server->send(to_engine(player), std::string(bytes));
}

void Server::send_near(const Position& center, double radius, std::string_view bytes, Frame frame) {
  state_->server->send_near(to_engine(frame), to_engine(center), radius, std::string(bytes));
}

}  // namespace stillpoint
