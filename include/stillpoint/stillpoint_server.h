/* The server in Stillpoint's C API. To use it, link the library stillpoint-net. It mirrors server.h and game.h, which
 * have the details, and follows the rules in stillpoint.h. Whatever a callback gets is valid only during that callback.
 */
#ifndef STILLPOINT_SERVER_H
#define STILLPOINT_SERVER_H

/* NOLINTBEGIN(modernize-*, performance-enum-size, readability-identifier-naming): this is C. */
#include "stillpoint_net.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct stillpoint_server stillpoint_server;
/* The game's answer to one request or move. If the game leaves it alone, the rules' verdict stands. */
typedef struct stillpoint_verdict stillpoint_verdict;

/* A field that is null or zero takes its default. */
typedef struct stillpoint_server_options {
  size_t size;
  bool accept_new_ground;
  bool no_tls;
  const char* database;
  const char* listen;
  const char* public_url;
  const char* const* allowed_origins;
  size_t allowed_origin_count;
  const char* certificate;
  const char* key;
  double bandwidth;
  void (*log)(void* user, const char* line);
  void* user;
} stillpoint_server_options;

/* The values of a request's `kind`. */
enum {
  STILLPOINT_REQUEST_ADD = 0,
  STILLPOINT_REQUEST_CHANGE = 1,
  STILLPOINT_REQUEST_REMOVE = 2,
  STILLPOINT_REQUEST_FLATTEN = 3,
  STILLPOINT_REQUEST_BRUSH = 4,
  STILLPOINT_REQUEST_CLEAR = 5,
  STILLPOINT_REQUEST_UNDO = 6,
  STILLPOINT_REQUEST_TRAVEL = 7,
  STILLPOINT_REQUEST_DRIVE = 8,
  STILLPOINT_REQUEST_RIDE = 9,
  STILLPOINT_REQUEST_ALIGHT = 10,
  STILLPOINT_REQUEST_DOCK = 11,
  STILLPOINT_REQUEST_UNDOCK = 12
};

typedef struct stillpoint_request {
  size_t size;
  int32_t kind;
  bool admin;
  const char* account;
  stillpoint_id player; /* It is all zeros for an HTTP request. */
  stillpoint_id target;
  /* Each of these four is null unless the request's kind has one. */
  const stillpoint_object* object;
  const stillpoint_flatten* flatten; /* Here and in a verdict, a height of NaN stands for the ground's. */
  const stillpoint_brush* brush;
  const stillpoint_clearing* clearing;
  uint64_t edit;
  stillpoint_motion motion;
  const char* refusal; /* Why the rules refuse the request, or null if they allow it. */
} stillpoint_request;

typedef struct stillpoint_request_result {
  size_t size;
  int32_t status; /* An HTTP status, which is 200 once the change is saved. */
  const stillpoint_request* request;
  stillpoint_id object;
  const stillpoint_stroke* stroke;
} stillpoint_request_result;

typedef struct stillpoint_player_move {
  size_t size;
  stillpoint_id player;
  stillpoint_motion from, to;
  stillpoint_id carrier;
  const char* refusal;
} stillpoint_player_move;

/* The values of a player event's `kind`. */
enum {
  STILLPOINT_PLAYER_JOINED = 0,
  STILLPOINT_PLAYER_LEFT = 1,
  STILLPOINT_PLAYER_MESSAGE = 2,
  STILLPOINT_PLAYER_LANDED = 3
};

typedef struct stillpoint_player_event {
  size_t size;
  int32_t kind;
  bool water; /* This, `height` and `object` describe a landing. */
  stillpoint_id player;
  const char* name;
  const char* bytes; /* A message. It is zero-terminated, and may itself contain zeros. */
  size_t length;
  double height;
  stillpoint_id object;
} stillpoint_player_event;

/* The game's callbacks, any of which may be null. In each tick, the last four are called in this order. */
typedef struct stillpoint_game {
  size_t size;
  void (*on_request)(void* user, const stillpoint_request* request, stillpoint_verdict* verdict);
  void (*on_move)(void* user, const stillpoint_player_move* move, stillpoint_verdict* verdict);
  void (*on_event)(void* user, const stillpoint_player_event* event);
  void (*on_contact)(void* user, const stillpoint_contact* contact);
  void (*on_result)(void* user, const stillpoint_request_result* result);
  void (*on_tick)(void* user, double seconds);
  void* user;
} stillpoint_game;

/* Gets a new token of a saved world. The string is valid until this thread's next call of this function. */
STILLPOINT_API stillpoint_status stillpoint_add_token(const char* database, const char* name, bool admin,
                                                      const char** token);
STILLPOINT_API stillpoint_status stillpoint_revoke_token(const char* database, const char* name);

/* Opens the world and its saved state, and binds the port. `options` may be null. */
STILLPOINT_API stillpoint_status stillpoint_server_open(const char* file_or_preset,
                                                        const stillpoint_server_options* options,
                                                        stillpoint_server** server);
/* Call this only after stillpoint_server_run has returned. */
STILLPOINT_API void stillpoint_server_close(stillpoint_server* server);

/* Gets a new handle to the authoritative world. Free it with stillpoint_world_close. */
STILLPOINT_API stillpoint_status stillpoint_server_world(const stillpoint_server* server, stillpoint_world** world);
/* The string is valid until the server is closed. */
STILLPOINT_API stillpoint_status stillpoint_server_url(const stillpoint_server* server, const char** url);

/* Serves until stillpoint_server_stop is called, and then saves the world. `game` may be null. */
STILLPOINT_API stillpoint_status stillpoint_server_run(stillpoint_server* server, const stillpoint_game* game);
/* You may call this from any thread, or from a signal handler. */
STILLPOINT_API void stillpoint_server_stop(stillpoint_server* server);

/* The sender is told the reason. */
STILLPOINT_API stillpoint_status stillpoint_verdict_refuse(stillpoint_verdict* verdict, const char* reason);
/* Allows what the rules refuse. */
STILLPOINT_API stillpoint_status stillpoint_verdict_allow(stillpoint_verdict* verdict);
/* These replace a part of a request with a copy of their argument. An object's `owner` counts here. The last also
 * replaces where a move goes to. */
STILLPOINT_API stillpoint_status stillpoint_verdict_set_object(stillpoint_verdict* verdict,
                                                               const stillpoint_object* object);
STILLPOINT_API stillpoint_status stillpoint_verdict_set_flatten(stillpoint_verdict* verdict,
                                                                const stillpoint_flatten* flatten);
STILLPOINT_API stillpoint_status stillpoint_verdict_set_brush(stillpoint_verdict* verdict,
                                                              const stillpoint_brush* brush);
STILLPOINT_API stillpoint_status stillpoint_verdict_set_clearing(stillpoint_verdict* verdict,
                                                                 const stillpoint_clearing* clearing);
STILLPOINT_API stillpoint_status stillpoint_verdict_set_motion(stillpoint_verdict* verdict,
                                                               const stillpoint_motion* motion);

/* The remaining functions are thread-safe. */
STILLPOINT_API stillpoint_status stillpoint_server_send(stillpoint_server* server, stillpoint_id player,
                                                        const void* bytes, size_t length);
STILLPOINT_API stillpoint_status stillpoint_server_send_near(stillpoint_server* server, stillpoint_frame frame,
                                                             stillpoint_position center, double radius,
                                                             const void* bytes, size_t length);
STILLPOINT_API stillpoint_status stillpoint_server_push(stillpoint_server* server, stillpoint_id player,
                                                        stillpoint_vec3 velocity);
STILLPOINT_API stillpoint_status stillpoint_server_abilities(const stillpoint_server* server, stillpoint_id player,
                                                             stillpoint_abilities* abilities);
STILLPOINT_API stillpoint_status stillpoint_server_set_abilities(stillpoint_server* server, stillpoint_id player,
                                                                 const stillpoint_abilities* abilities);
STILLPOINT_API stillpoint_status stillpoint_server_driver(const stillpoint_server* server, stillpoint_id vehicle,
                                                          stillpoint_id* player);
STILLPOINT_API stillpoint_status stillpoint_server_carrier(const stillpoint_server* server, stillpoint_id player,
                                                           stillpoint_id* carrier);
/* A team or an owner that is null or empty stands for none. */
STILLPOINT_API stillpoint_status stillpoint_server_set_team(stillpoint_server* server, const char* account,
                                                            const char* team);
STILLPOINT_API stillpoint_status stillpoint_server_set_owner(stillpoint_server* server, stillpoint_id id,
                                                             const char* owner);
/* The string is valid until this thread's next call of this function. */
STILLPOINT_API stillpoint_status stillpoint_server_team(const stillpoint_server* server, const char* account,
                                                        const char** team);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, performance-enum-size, readability-identifier-naming) */

#endif
