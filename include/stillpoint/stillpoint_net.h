/* The client in Stillpoint's C API. To use it, link the library stillpoint-net. It mirrors client.h, which has the
 * details, and follows the rules in stillpoint.h. Use a client from one thread at a time. */
#ifndef STILLPOINT_NET_H
#define STILLPOINT_NET_H

/* NOLINTBEGIN(modernize-*, performance-enum-size, readability-identifier-naming): this is C. */
#include "stillpoint_content.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct stillpoint_client stillpoint_client;

/* Any of the strings may be null. */
typedef struct stillpoint_client_options {
  size_t size;
  bool flies; /* Whether the player is a flyer instead of a walker. */
  const char* token;
  const char* name;
  const char* authorities; /* A PEM file of certificate authorities to trust instead of the system's. */
  const char* cache;       /* A folder in which to cache the server's files. */
} stillpoint_client_options;

/* The values of an event's `kind`. */
enum {
  STILLPOINT_CONNECTED = 0,
  STILLPOINT_INTERRUPTED = 1,
  STILLPOINT_ENDED = 2,
  STILLPOINT_PLACED = 3,
  STILLPOINT_CORRECTED = 4,
  STILLPOINT_ANSWERED = 5,
  STILLPOINT_MESSAGE = 6
};

typedef struct stillpoint_client_event {
  size_t size;
  int32_t kind;
  const char* text; /* A reason, an error or a message. It is zero-terminated, and valid only during the callback. */
  size_t length;    /* The length of `text`, which may itself contain zeros. */
  uint32_t request; /* This field and the later ones are set only in an answer. */
  int32_t status;   /* An HTTP status code, or 0 if the connection was lost before the answer came. */
  stillpoint_id object;
  uint64_t edit;
  const double* removed; /* What a stroke moved, as in stillpoint_stroke. They are valid only during the callback. */
  const double* added;
  size_t material_count;
  const stillpoint_id* objects; /* The object and the edit of each change of a batch that has succeeded. */
  const uint64_t* edits;
  size_t change_count;
} stillpoint_client_event;

/* How a server lets a player move. */
typedef struct stillpoint_abilities {
  size_t size;
  bool flying;
  bool no_clip;
  double speed_limit; /* Zero stands for the default, which grows with the height. */
  double jump_speed;
  double jetpack;
  uint64_t initialized;
} stillpoint_abilities;
STILLPOINT_API stillpoint_status stillpoint_abilities_init(stillpoint_abilities* abilities, size_t size);

/* Connects to a server, and blocks until the player has joined. `options` may be null. Returns STILLPOINT_BAD_INPUT
 * if the server rejects the client, and STILLPOINT_FAILED if the server cannot be reached. */
STILLPOINT_API stillpoint_status stillpoint_client_open(const char* url, const stillpoint_client_options* options,
                                                        stillpoint_client** client);
STILLPOINT_API void stillpoint_client_close(stillpoint_client* client);

/* Gets a new handle to the client's replica of the world. Free it with stillpoint_world_close. */
STILLPOINT_API stillpoint_status stillpoint_client_world(const stillpoint_client* client, stillpoint_world** world);
/* Gets the id of the player's object. */
STILLPOINT_API stillpoint_status stillpoint_client_self(const stillpoint_client* client, stillpoint_id* id);
/* Gets the object in which the player has a seat, which is all zeros if there is none. */
STILLPOINT_API stillpoint_status stillpoint_client_vehicle(const stillpoint_client* client, stillpoint_id* id);
STILLPOINT_API stillpoint_status stillpoint_client_abilities(const stillpoint_client* client,
                                                             stillpoint_abilities* abilities);
STILLPOINT_API stillpoint_status stillpoint_client_is_connected(const stillpoint_client* client, bool* connected);

/* Exchanges messages with the server, advances the replica by `seconds`, and reports each event to a callback. Call
 * this once per frame. Either callback may be null. */
STILLPOINT_API stillpoint_status stillpoint_client_update(
    stillpoint_client* client, double seconds, void (*on_event)(void* user, const stillpoint_client_event* event),
    void (*on_contact)(void* user, const stillpoint_contact* contact), void* user);

/* These send requests to the server. Each sets `request` to the number that its STILLPOINT_ANSWERED event will have. */
STILLPOINT_API stillpoint_status stillpoint_client_go_to_viewpoint(stillpoint_client* client, const char* name,
                                                                   uint32_t* request);
STILLPOINT_API stillpoint_status stillpoint_client_go_to(stillpoint_client* client, const stillpoint_motion* motion,
                                                         uint32_t* request);
STILLPOINT_API stillpoint_status stillpoint_client_add_object(stillpoint_client* client,
                                                              const stillpoint_object* object, uint32_t* request);
STILLPOINT_API stillpoint_status stillpoint_client_remove_object(stillpoint_client* client, stillpoint_id id,
                                                                 uint32_t* request);
STILLPOINT_API stillpoint_status stillpoint_client_set_motion(stillpoint_client* client, stillpoint_id id,
                                                              const stillpoint_motion* motion, uint32_t* request);
STILLPOINT_API stillpoint_status stillpoint_client_set_data(stillpoint_client* client, stillpoint_id id,
                                                            const void* data, size_t length, uint32_t* request);
STILLPOINT_API stillpoint_status stillpoint_client_add_edit(stillpoint_client* client,
                                                            const stillpoint_flatten* flatten, uint32_t* request);
STILLPOINT_API stillpoint_status stillpoint_client_add_stroke(stillpoint_client* client, const stillpoint_brush* brush,
                                                              uint32_t* request);
STILLPOINT_API stillpoint_status stillpoint_client_add_clearing(stillpoint_client* client,
                                                                const stillpoint_clearing* clearing, uint32_t* request);
STILLPOINT_API stillpoint_status stillpoint_client_undo_edit(stillpoint_client* client, uint64_t edit,
                                                             uint32_t* request);
STILLPOINT_API stillpoint_status stillpoint_client_drive(stillpoint_client* client, stillpoint_id vehicle,
                                                         uint32_t* request);
STILLPOINT_API stillpoint_status stillpoint_client_ride(stillpoint_client* client, stillpoint_id vehicle,
                                                        uint32_t* request);
STILLPOINT_API stillpoint_status stillpoint_client_dock(stillpoint_client* client, stillpoint_id other,
                                                        uint32_t* request);
STILLPOINT_API stillpoint_status stillpoint_client_undock(stillpoint_client* client, stillpoint_id other,
                                                          uint32_t* request);
STILLPOINT_API stillpoint_status stillpoint_client_alight(stillpoint_client* client, uint32_t* request);

/* Between the first two of these, changes of objects and edits join one request, which succeeds or fails as a whole. */
STILLPOINT_API stillpoint_status stillpoint_client_begin_batch(stillpoint_client* client);
STILLPOINT_API stillpoint_status stillpoint_client_end_batch(stillpoint_client* client, uint32_t* request);
STILLPOINT_API stillpoint_status stillpoint_client_cancel_batch(stillpoint_client* client);

/* Sends a message to the server's game. The message is dropped if the client is not connected. */
STILLPOINT_API stillpoint_status stillpoint_client_send(stillpoint_client* client, const void* bytes, size_t length);

/* Gets a model's own file or, if `name` is not null, a file that the model refers to. It copies up to `capacity`
 * bytes, and sets `length` to the size of the whole file. Returns STILLPOINT_NOT_FOUND until the model has been
 * downloaded. */
STILLPOINT_API stillpoint_status stillpoint_client_model_file(const stillpoint_client* client, const char* model,
                                                              const char* name, void* bytes, size_t capacity,
                                                              size_t* length);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, performance-enum-size, readability-identifier-naming) */

#endif
