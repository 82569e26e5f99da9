#include "stillpoint/client.h"

#include "api/world/state.h"
#include "base/checks.h"
#include "base/errors.h"
#include "net/client/mirror.h"
#include "net/protocol/model_files.h"
#include "stillpoint/interrupt.h"

namespace stillpoint {

namespace protocol = engine::protocol;
using engine::client::Event;

namespace {

/// Returns a check of queries against the current edit coverage, which adds the areas that lack edits to the watch
/// list.
std::shared_ptr<const EditCheck> coverage_check(const engine::client::Connection& connection) {
  const auto has_or_requests = [coverage = connection.replica().coverage(), watch_list = connection.watch_list()](
                                   std::size_t body, const engine::Shape& shape, const engine::terrain::Area& area) {
    const protocol::DatumBall ball{body, area.center, area.radius};
    if (coverage->covers(shape, ball)) return true;
    watch_list->add(ball);
    return false;
  };
  return std::make_shared<EditCheck>(EditCheck{has_or_requests});
}

protocol::Pose to_pose(const Motion& motion) { return {to_engine(motion.frame), to_engine(motion)}; }

}  // namespace

/// The client's connection, the replica `World` that the application sees, and the locally simulated player.
struct Client::State {
  State(const std::string& url, const ClientOptions& options)
      : connection(loop, {options, url, 0, true, true}),
        shared(std::make_shared<WorldState>(connection.join(), engine::Simulation::default_rate)),
        mirror(connection, shared->world, shared->simulation, false),
        self{.id = protocol::decode_id(connection.welcome().id()),
             .name = connection.welcome().name(),
             .network = {.player = true},
             .shape = {.radius = engine::Object::player_radius},
             .mobility = options.flies ? engine::Mobility::flyer : engine::Mobility::walker} {}

  /// Runs one frame. The caller must hold the world's write lock.
  std::vector<ClientEvent> update(double seconds) {
    // Abandoning a frame halfway would lose its events.
    const InterruptScope uninterrupted({});
    engine::World& world = shared->world;
    std::vector<ClientEvent> events = std::exchange(first_events, {});
    loop.poll();
    const std::vector<Event> received = connection.update();
    // The ground is updated first, because a new position may be on an edit that arrived with it.
    mirror.sync({self.frame, self.motion}, seconds, self.id);
    sync_seat();
    for (const Event& event : received) {
      events.push_back(event);
      if (event.moves_player()) place_self(event);
    }
    sync_self();
    shared->simulation.advance(seconds);
    mirror.finish();
    if (const auto& latest = connection.replica().coverage(); std::exchange(coverage, latest) != latest)
      shared->edit_check = latest->is_complete() ? nullptr : coverage_check(connection);
    if (const engine::Object* const player = world.objects.find(self.id)) {
      if (const std::optional<protocol::Pose> pose = mirror.pose_on(seat))
        shared->simulation.guide(self.id, pose->frame, pose->motion, 0.0);
      std::tie(self.frame, self.motion) = std::tie(player->frame, player->motion);
      // Only the pose of a flyer holds at any time.
      connection.move({self.frame, self.motion},
                      player->mobility == engine::Mobility::flyer ? std::nullopt : std::optional(world.time),
                      mirror.ride_of(self.id));
    }
    for (const Event& event : connection.update()) {
      events.push_back(event);
      if (event.moves_player()) place_self(event);
    }
    return events;
  }

  /// Sends a request for a change, or adds it to the open batch.
  RequestId request_change(const std::function<void(wire::Request&)>& fill) {
    if (!batch) return connection.request(fill);
    wire::Request change;
    fill(change);
    *batch->add_changes() = std::move(change);
    return 0;
  }

  template <class Edit>
  RequestId request_edit(const Edit& edit) {
    return request_change([&](wire::Request& request) {
      protocol::encode(protocol::NewEdit{shared->checked(edit.body), to_engine(edit)}, request);
    });
  }

  /// A seated player is kinematic, and is put on its seat after each frame.
  void sync_seat() {
    const engine::Object* const player = shared->world.objects.find(self.id);
    if (player == nullptr) return;
    const bool was_seated = static_cast<bool>(seat.carrier);
    seat = connection.replica().own().seat;
    if (was_seated != static_cast<bool>(seat.carrier)) {
      engine::Object next = *player;
      if (!was_seated) std::tie(self.mobility, self.mass) = std::tie(player->mobility, player->mass);
      next.mobility = was_seated ? self.mobility : engine::Mobility::kinematic;
      next.mass = was_seated ? self.mass : 0.0;
      next.stands = !was_seated && self.mobility == engine::Mobility::walker;
      next.control = {};
      next.parent = {};
      shared->simulation.change(std::move(next));
    }
    shared->world.objects.at(self.id).network.carrier = seat.carrier;
  }

  /// Applies the changes that the server's game has made to the player, except for its motion, which the client owns.
  void sync_self() {
    const std::shared_ptr<const engine::Object>& latest = connection.replica().self();
    engine::Objects& objects = shared->world.objects;
    if (const double granted = shared->world.rules.abilities.jetpack;
        objects.find(self.id) != nullptr && std::exchange(jetpack, granted) != granted)
      objects.at(self.id).walker_settings.jetpack = granted;
    if (latest == applied_self || objects.find(self.id) == nullptr) return;
    applied_self = latest;
    objects.at(self.id).network.owner = self.network.owner = latest->network.owner;
    objects.set_data(self.id, self.data = latest->data);
  }

  /// Moves the player to a pose from the server, and creates the player's object the first time.
  void place_self(const Event& event) {
    try {
      const protocol::Pose pose = mirror.placement(event);
      std::tie(self.frame, self.motion) = std::tie(pose.frame, pose.motion);
      if (shared->world.objects.find(self.id) == nullptr) shared->simulation.add(self);
      shared->simulation.place(self.id, pose.frame, pose.motion);
    } catch (const Error& error) {
      connection.end(error.what());
    }
  }

  engine::net::Loop loop;
  engine::client::Connection connection;
  std::shared_ptr<WorldState> shared;
  engine::client::Mirror mirror;
  engine::Object self;
  protocol::Ride seat;
  double jetpack = 0.0;  ///< The acceleration that the server last granted.
  std::optional<wire::Batch> batch;
  // The versions of the player and of the coverage that were last applied to the world.
  std::shared_ptr<const engine::Object> applied_self;
  std::shared_ptr<const engine::client::EditCoverage> coverage;
  /// The events from the constructor, which the first `Client::update` returns.
  std::vector<ClientEvent> first_events;
  std::vector<ContactEvent> contacts;
};

Client::Client(const std::string& url, const ClientOptions& options) : state_(std::make_unique<State>(url, options)) {
  const auto lock = state_->shared->write();
  state_->first_events = state_->update(0.0);
}

Client::~Client() = default;
Client::Client(Client&& other) noexcept = default;
Client& Client::operator=(Client&& other) noexcept = default;

World Client::world() const { return WorldState::handle(state_->shared); }
ObjectId Client::self() const { return to_public(state_->self.id); }
ObjectId Client::vehicle() const { return to_public(state_->seat.carrier); }

Abilities Client::abilities() const { return state_->shared->world.rules.abilities; }

bool Client::is_connected() const { return state_->connection.is_connected(); }
std::vector<ContactEvent> Client::contacts() const { return state_->contacts; }

std::vector<ClientEvent> Client::update(double seconds) {
  engine::check_range("the time to advance by", seconds, 0.0, engine::Simulation::max_advance);
  const auto lock = state_->shared->write();
  std::vector<ClientEvent> events = state_->update(seconds);
  state_->contacts = to_public(state_->shared->simulation.events());
  return events;
}

RequestId Client::go_to(std::string_view viewpoint) {
  return state_->connection.request(
      [&](wire::Request& request) { request.set_viewpoint(protocol::valid_text(viewpoint)); });
}

RequestId Client::go_to(const Motion& motion) {
  return state_->connection.request([&](wire::Request& request) {
    protocol::encode(to_pose(motion), *request.mutable_travel());
    request.set_time(state_->shared->world.time.count());
  });
}

RequestId Client::add(const Object& object) {
  engine::Object converted = to_engine(object);
  if (object.parent) throw Error("a client cannot give an object a parent: the server's game can");
  if (!object.secret.empty()) throw Error("a client cannot give an object a secret: the server's game can");
  const bool is_hull_of_model = takes_shape_of_model(object) && object.form == Form::hull;
  if (is_hull_of_model) converted.shape = {};
  engine::check_object(converted, state_->shared->world.bodies.size());
  return state_->request_change([&](wire::Request& request) {
    protocol::encode(converted, object.model, *request.mutable_add());
    // The server has the model, so it fits the shape.
    if (is_hull_of_model) request.mutable_add()->mutable_collider()->set_form(static_cast<std::uint32_t>(Form::hull));
    if (takes_shape_of_model(object)) request.mutable_add()->clear_form();
  });
}

RequestId Client::remove(ObjectId id) {
  return state_->request_change([&](wire::Request& request) { request.set_remove(text_of(to_engine(id))); });
}

RequestId Client::set_motion(ObjectId id, const Motion& motion) {
  return state_->request_change([&](wire::Request& request) {
    request.mutable_change()->set_id(text_of(to_engine(id)));
    protocol::encode(to_pose(motion), *request.mutable_change()->mutable_pose());
  });
}

RequestId Client::set_data(ObjectId id, std::string_view data) {
  return state_->request_change([&](wire::Request& request) {
    request.mutable_change()->set_id(text_of(to_engine(id)));
    request.mutable_change()->set_data(std::string(data));
  });
}

RequestId Client::flatten(const Flatten& flatten) { return state_->request_edit(flatten); }
RequestId Client::brush(const Brush& brush) { return state_->request_edit(brush); }
RequestId Client::clear(const Clearing& clearing) { return state_->request_edit(clearing); }

RequestId Client::undo(EditId edit) {
  return state_->request_change([&](wire::Request& request) { request.set_undo(edit); });
}

void Client::begin_batch() {
  if (state_->batch) throw Error("a batch is open already: end it first");
  state_->batch.emplace();
}

RequestId Client::end_batch() {
  std::optional<wire::Batch> batch = std::exchange(state_->batch, std::nullopt);
  if (!batch) throw Error("no batch is open: begin one first");
  return state_->connection.request([&](wire::Request& request) { *request.mutable_batch() = std::move(*batch); });
}

void Client::cancel_batch() { state_->batch.reset(); }

RequestId Client::drive(ObjectId vehicle) {
  return state_->connection.request([&](wire::Request& request) { request.set_drive(text_of(to_engine(vehicle))); });
}

RequestId Client::ride(ObjectId vehicle) {
  return state_->connection.request([&](wire::Request& request) { request.set_ride(text_of(to_engine(vehicle))); });
}

RequestId Client::alight() {
  return state_->connection.request([](wire::Request& request) { request.set_alight(true); });
}

RequestId Client::dock(ObjectId other) {
  return state_->connection.request([&](wire::Request& request) { request.set_dock(text_of(to_engine(other))); });
}

RequestId Client::undock(ObjectId other) {
  return state_->connection.request([&](wire::Request& request) { request.set_undock(text_of(to_engine(other))); });
}

void Client::send(std::string_view bytes) { state_->connection.send_game_message(bytes); }

std::optional<std::string> Client::model_file(const std::string& model, std::string_view name) const {
  const std::shared_ptr<const std::string> packed = state_->connection.downloads().find(model);
  if (!packed) return std::nullopt;
  for (auto& [file_name, content] : protocol::files_in(*packed)) {
    if (name.empty() || name == file_name) return std::move(content);
  }
  engine::throw_error<NotFound>("the model has no file '{}'", name);
}

}  // namespace stillpoint
