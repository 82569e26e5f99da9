// The C API's server.

#include "api/c/records.h"
#include "stillpoint/server.h"

using namespace stillpoint;
using namespace stillpoint::c;

struct stillpoint_server {  // NOLINT(readability-identifier-naming)
  Server server;
  std::string url = server.url();
};

struct stillpoint_verdict {  // NOLINT(readability-identifier-naming)
  std::string& refusal;
  Motion& motion;
  Request* request = nullptr;  ///< It is null for a move.
};

namespace {

static_assert(all_have_number(STILLPOINT_REQUEST_ADD, Request::Kind::add));
static_assert(all_have_number(STILLPOINT_REQUEST_CHANGE, Request::Kind::change));
static_assert(all_have_number(STILLPOINT_REQUEST_REMOVE, Request::Kind::remove));
static_assert(all_have_number(STILLPOINT_REQUEST_FLATTEN, Request::Kind::flatten));
static_assert(all_have_number(STILLPOINT_REQUEST_BRUSH, Request::Kind::brush));
static_assert(all_have_number(STILLPOINT_REQUEST_CLEAR, Request::Kind::clear));
static_assert(all_have_number(STILLPOINT_REQUEST_UNDO, Request::Kind::undo));
static_assert(all_have_number(STILLPOINT_REQUEST_TRAVEL, Request::Kind::travel));
static_assert(all_have_number(STILLPOINT_REQUEST_DRIVE, Request::Kind::drive));
static_assert(all_have_number(STILLPOINT_REQUEST_RIDE, Request::Kind::ride));
static_assert(all_have_number(STILLPOINT_REQUEST_ALIGHT, Request::Kind::alight));
static_assert(all_have_number(STILLPOINT_REQUEST_DOCK, Request::Kind::dock));
static_assert(all_have_number(STILLPOINT_REQUEST_UNDOCK, Request::Kind::undock));
static_assert(all_have_number(STILLPOINT_PLAYER_JOINED, PlayerEvent::Kind::joined));
static_assert(all_have_number(STILLPOINT_PLAYER_LEFT, PlayerEvent::Kind::left));
static_assert(all_have_number(STILLPOINT_PLAYER_MESSAGE, PlayerEvent::Kind::message));
static_assert(all_have_number(STILLPOINT_PLAYER_LANDED, PlayerEvent::Kind::landed));

Server& server_of(stillpoint_server* handle) { return non_null(handle, "server")->server; }
const Server& server_of(const stillpoint_server* handle) { return non_null(handle, "server")->server; }

Request& request_of(stillpoint_verdict* verdict) {
  if (non_null(verdict, "verdict")->request == nullptr)
    throw Error("this is the verdict on a move, which has only a motion");
  return *verdict->request;
}

const char* text_or_null(const std::string& text) { return text.empty() ? nullptr : text.c_str(); }

/// Calls `use` with a request as C has it. The request is a copy, so a verdict cannot change it under the game.
template <class Use>
void with_c_request(Request request, const Use& use) {
  using Kind = Request::Kind;
  std::vector<stillpoint_coordinates> path;
  std::vector<double> heights;
  bool has_heights = false;
  for (const auto& [where, height] : request.flatten.path) {
    path.push_back({where.lat, where.lon});
    heights.push_back(height.value_or(NAN));
    has_heights |= height.has_value();
  }
  const auto surface = request.kind == Kind::brush ? request.brush.surface : request.flatten.surface;
  const auto& color = request.kind == Kind::brush ? request.brush.color : request.flatten.color;
  const auto number = static_cast<std::int32_t>(surface.value_or(SurfaceType::rock));
  const std::int32_t* const surface_pointer = surface ? &number : nullptr;
  const float* const color_pointer = color ? color->data() : nullptr;
  const stillpoint_flatten flatten{sizeof flatten,
                                   request.flatten.body,
                                   path.data(),
                                   has_heights ? heights.data() : nullptr,
                                   path.size(),
                                   request.flatten.radius,
                                   request.flatten.falloff,
                                   surface_pointer,
                                   color_pointer};
  const Brush& stroke = request.brush;
  const stillpoint_brush brush{sizeof brush,    stroke.body,   {stroke.where.lat, stroke.where.lon},
                               stroke.radius,   stroke.amount, stroke.smooth,
                               surface_pointer, color_pointer};
  const Clearing& circle = request.clearing;
  const stillpoint_clearing clearing{
      sizeof clearing, circle.body, {circle.where.lat, circle.where.lon}, circle.radius, circle.instance};
  KeptObject kept;
  const stillpoint_object object = kept.keep(std::move(request.object));
  use(stillpoint_request{
      sizeof(stillpoint_request), static_cast<int>(request.kind), request.admin, request.account.c_str(),
      to_c(request.player), to_c(request.target), request.kind <= Kind::remove ? &object : nullptr,
      request.kind == Kind::flatten ? &flatten : nullptr, request.kind == Kind::brush ? &brush : nullptr,
      request.kind == Kind::clear ? &clearing : nullptr, request.edit, to_c(request.motion),
      text_or_null(request.refusal)});
}

void ask_about_request(const stillpoint_game& game, Request& request) {
  stillpoint_verdict verdict{request.refusal, request.motion, &request};
  with_c_request(request,
                 [&](const stillpoint_request& converted) { game.on_request(game.user, &converted, &verdict); });
}

void ask_about_move(const stillpoint_game& game, PlayerMove& move) {
  stillpoint_verdict verdict{move.refusal, move.to};
  const std::string refusal = move.refusal;
  const stillpoint_player_move converted{sizeof converted, to_c(move.player),  to_c(move.from),
                                         to_c(move.to),    to_c(move.carrier), text_or_null(refusal)};
  game.on_move(game.user, &converted, &verdict);
}

void report_tick(const stillpoint_game& game, const Tick& tick) {
  for (const PlayerEvent& event : tick.events) {
    const stillpoint_player_event converted{
        sizeof converted,    static_cast<int>(event.kind), event.water,  to_c(event.player), event.name.c_str(),
        event.bytes.c_str(), event.bytes.size(),           event.height, to_c(event.object)};
    if (game.on_event != nullptr) game.on_event(game.user, &converted);
  }
  report_contacts(tick.contacts, game.on_contact, game.user);
  for (const RequestResult& result : tick.results) {
    if (game.on_result == nullptr) break;
    with_c_request(result.request, [&](const stillpoint_request& request) {
      const stillpoint_stroke stroke{sizeof stroke, result.stroke.edit, result.stroke.removed.data(),
                                     result.stroke.added.data(), result.stroke.removed.size()};
      const stillpoint_request_result converted{sizeof converted, result.status, &request, to_c(result.object),
                                                &stroke};
      game.on_result(game.user, &converted);
    });
  }
  if (game.on_tick != nullptr) game.on_tick(game.user, tick.seconds);
}

}  // namespace

stillpoint_status stillpoint_add_token(const char* database, const char* name, bool admin, const char** token) {
  thread_local std::string last;
  return guarded(
      token, [&] { return (last = add_token(non_null(database, "database"), non_null(name, "name"), admin)).c_str(); });
}

stillpoint_status stillpoint_revoke_token(const char* database, const char* name) {
  return guarded([&] { revoke_token(non_null(database, "database"), non_null(name, "name")); });
}

stillpoint_status stillpoint_server_open(const char* file_or_preset, const stillpoint_server_options* options,
                                         stillpoint_server** server) {
  return guarded(server, [&] {
    const stillpoint_server_options given = read_options(options);
    ServerOptions settings{.database = text_or_empty(given.database),
                           .public_url = text_or_empty(given.public_url),
                           .certificate = text_or_empty(given.certificate),
                           .key = text_or_empty(given.key),
                           .accept_new_ground = given.accept_new_ground,
                           .no_tls = given.no_tls};
    if (given.listen != nullptr) settings.listen = given.listen;
    if (given.bandwidth != 0.0) settings.bandwidth = given.bandwidth;
    for (const char* const origin : span_of(given.allowed_origins, given.allowed_origin_count, "allowed_origins"))
      settings.allowed_origins.emplace_back(non_null(origin, "an origin"));
    if (given.log != nullptr)
      settings.log = [given](std::string_view line) { given.log(given.user, std::string(line).c_str()); };
    return new stillpoint_server{Server(non_null(file_or_preset, "file_or_preset"), settings)};
  });
}

void stillpoint_server_close(stillpoint_server* server) { delete server; }

stillpoint_status stillpoint_server_world(const stillpoint_server* server, stillpoint_world** world) {
  return guarded(world, [&] { return new stillpoint_world{server_of(server).world()}; });
}

stillpoint_status stillpoint_server_url(const stillpoint_server* server, const char** url) {
  return guarded(url, [&] { return non_null(server, "server")->url.c_str(); });
}

stillpoint_status stillpoint_server_run(stillpoint_server* server, const stillpoint_game* game) {
  return guarded([&] {
    const stillpoint_game given = game == nullptr ? stillpoint_game{} : Sized(game, "game").get();
    Server& own = server_of(server);
    if (given.on_request != nullptr) own.on_request(std::bind_front(ask_about_request, given));
    if (given.on_move != nullptr) own.on_move(std::bind_front(ask_about_move, given));
    own.run(std::bind_front(report_tick, given));
  });
}

void stillpoint_server_stop(stillpoint_server* server) {
  if (server != nullptr) server->server.stop();
}

stillpoint_status stillpoint_verdict_refuse(stillpoint_verdict* verdict, const char* reason) {
  // A careless call must not let the request through.
  return guarded([&] {
    non_null(verdict, "verdict")->refusal = text_or_empty(reason).empty() ? "the game refuses this" : reason;
  });
}

stillpoint_status stillpoint_verdict_allow(stillpoint_verdict* verdict) {
  return guarded([&] { non_null(verdict, "verdict")->refusal.clear(); });
}

stillpoint_status stillpoint_verdict_set_object(stillpoint_verdict* verdict, const stillpoint_object* object) {
  return guarded([&] {
    Object converted = object_of(object);
    converted.owner = text_or_empty(Sized(object, "object").get().owner);
    request_of(verdict).object = std::move(converted);
  });
}

stillpoint_status stillpoint_verdict_set_flatten(stillpoint_verdict* verdict, const stillpoint_flatten* flatten) {
  return guarded([&] {
    Flatten edit = flatten_of(flatten);
    for (Flatten::Point& point : edit.path) {
      if (point.height && std::isnan(*point.height)) point.height.reset();
    }
    request_of(verdict).flatten = std::move(edit);
  });
}

stillpoint_status stillpoint_verdict_set_brush(stillpoint_verdict* verdict, const stillpoint_brush* brush) {
  return guarded([&] { request_of(verdict).brush = brush_of(brush); });
}

stillpoint_status stillpoint_verdict_set_clearing(stillpoint_verdict* verdict, const stillpoint_clearing* clearing) {
  return guarded([&] { request_of(verdict).clearing = clearing_of(clearing); });
}

stillpoint_status stillpoint_verdict_set_motion(stillpoint_verdict* verdict, const stillpoint_motion* motion) {
  return guarded([&] { non_null(verdict, "verdict")->motion = from_c(*non_null(motion, "motion")); });
}

stillpoint_status stillpoint_server_send(stillpoint_server* server, stillpoint_id player, const void* bytes,
                                         size_t length) {
  return guarded([&] { server_of(server).send(from_c(player), checked_data(bytes, length)); });
}

stillpoint_status stillpoint_server_send_near(stillpoint_server* server, stillpoint_frame frame,
                                              stillpoint_position center, double radius, const void* bytes,
                                              size_t length) {
  return guarded(
      [&] { server_of(server).send_near(from_c(center), radius, checked_data(bytes, length), from_c(frame)); });
}

stillpoint_status stillpoint_server_push(stillpoint_server* server, stillpoint_id player, stillpoint_vec3 velocity) {
  return guarded([&] { server_of(server).push(from_c(player), from_c(velocity)); });
}

stillpoint_status stillpoint_server_abilities(const stillpoint_server* server, stillpoint_id player,
                                              stillpoint_abilities* abilities) {
  return guarded(abilities, [&] { return to_c(server_of(server).abilities(from_c(player))); });
}

stillpoint_status stillpoint_server_set_abilities(stillpoint_server* server, stillpoint_id player,
                                                  const stillpoint_abilities* abilities) {
  return guarded([&] {
    const stillpoint_abilities given = Sized(abilities, "abilities").get();
    server_of(server).set_abilities(
        from_c(player), {given.speed_limit == 0.0 ? std::nullopt : std::optional(given.speed_limit), given.jump_speed,
                         given.jetpack, given.flying, given.no_clip});
  });
}

stillpoint_status stillpoint_server_driver(const stillpoint_server* server, stillpoint_id vehicle,
                                           stillpoint_id* player) {
  return guarded(player, [&] { return server_of(server).driver(from_c(vehicle)); });
}

stillpoint_status stillpoint_server_carrier(const stillpoint_server* server, stillpoint_id player,
                                            stillpoint_id* carrier) {
  return guarded(carrier, [&] { return server_of(server).carrier(from_c(player)); });
}

stillpoint_status stillpoint_server_set_team(stillpoint_server* server, const char* account, const char* team) {
  return guarded([&] { server_of(server).set_team(non_null(account, "account"), text_or_empty(team)); });
}

stillpoint_status stillpoint_server_set_owner(stillpoint_server* server, stillpoint_id id, const char* owner) {
  return guarded([&] { server_of(server).set_owner(from_c(id), text_or_empty(owner)); });
}

stillpoint_status stillpoint_server_team(const stillpoint_server* server, const char* account, const char** team) {
  thread_local std::string last;
  return guarded(team, [&] { return (last = server_of(server).team(non_null(account, "account"))).c_str(); });
}
