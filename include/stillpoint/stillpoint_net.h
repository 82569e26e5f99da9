/* The client of Stillpoint's C API, in the library stillpoint-net. It mirrors client.h, and keeps to the rules of
 * stillpoint.h. A client serves one thread at a time. */
#ifndef STILLPOINT_NET_H
#define STILLPOINT_NET_H

/* NOLINTBEGIN(modernize-*, performance-enum-size, readability-identifier-naming): this is C. */
#include "stillpoint.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct stillpoint_client stillpoint_client;

/* Any of its texts may be null. */
typedef struct stillpoint_client_options {
  size_t size;
  bool flies;
  const char* token;
  const char* name;
  const char* authorities;
  const char* cache;
} stillpoint_client_options;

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
  const char* text; /* It ends in a zero, and lasts as long as the call that it is given to. */
  size_t length;
  uint32_t request;
  int32_t status;
  stillpoint_id object;
  uint64_t edit;
} stillpoint_client_event;

/* Options may be null. A refusal is STILLPOINT_BAD_INPUT, and a server that is out of reach STILLPOINT_FAILED. */
STILLPOINT_API stillpoint_status stillpoint_client_open(const char* url, const stillpoint_client_options* options,
                                                        stillpoint_client** client);
STILLPOINT_API void stillpoint_client_close(stillpoint_client* client);

/* A handle of its own, for stillpoint_world_close. */
STILLPOINT_API stillpoint_status stillpoint_client_world(const stillpoint_client* client, stillpoint_world** world);
STILLPOINT_API stillpoint_status stillpoint_client_self(const stillpoint_client* client, stillpoint_id* id);
STILLPOINT_API stillpoint_status stillpoint_client_is_connected(const stillpoint_client* client, bool* connected);

/* Either callback may be null. */
STILLPOINT_API stillpoint_status stillpoint_client_update(
    stillpoint_client* client, double seconds, void (*on_event)(void* user, const stillpoint_client_event* event),
    void (*on_contact)(void* user, const stillpoint_contact* contact), void* user);

/* Each gives the number that its answer will have. */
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
STILLPOINT_API stillpoint_status stillpoint_client_undo_edit(stillpoint_client* client, uint64_t edit,
                                                             uint32_t* request);

STILLPOINT_API stillpoint_status stillpoint_client_send(stillpoint_client* client, const void* bytes, size_t length);

/* Copies as much as there is room for, and gives the whole length. `name` is null for the model's own file. Until it
 * has come, the status is STILLPOINT_NOT_FOUND. */
STILLPOINT_API stillpoint_status stillpoint_client_model_file(const stillpoint_client* client, const char* model,
                                                              const char* name, void* bytes, size_t capacity,
                                                              size_t* length);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, performance-enum-size, readability-identifier-naming) */

#endif
