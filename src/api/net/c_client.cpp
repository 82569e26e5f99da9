// The C API's client.

#include "api/c/boundary.h"
#include "stillpoint/client.h"
#include "stillpoint/stillpoint_net.h"

using namespace stillpoint;
using namespace stillpoint::c;

struct stillpoint_client {  // NOLINT(readability-identifier-naming)
  Client client;
};

namespace {

static_assert(numbered(STILLPOINT_CONNECTED, ClientEvent::Kind::connected));
static_assert(numbered(STILLPOINT_INTERRUPTED, ClientEvent::Kind::interrupted));
static_assert(numbered(STILLPOINT_ENDED, ClientEvent::Kind::ended));
static_assert(numbered(STILLPOINT_PLACED, ClientEvent::Kind::placed));
static_assert(numbered(STILLPOINT_CORRECTED, ClientEvent::Kind::corrected));
static_assert(numbered(STILLPOINT_ANSWERED, ClientEvent::Kind::answered));
static_assert(numbered(STILLPOINT_MESSAGE, ClientEvent::Kind::message));

Client& client_of(stillpoint_client* handle) { return needed(handle, "client")->client; }
const Client& client_of(const stillpoint_client* handle) { return needed(handle, "client")->client; }
std::string text_or_none(const char* text) { return text == nullptr ? "" : text; }

}  // namespace

stillpoint_status stillpoint_client_open(const char* url, const stillpoint_client_options* options,
                                         stillpoint_client** client) {
  return giving(client, [&] {
    const stillpoint_client_options own =
        options == nullptr ? stillpoint_client_options{} : Sized(options, "options").get();
    return new stillpoint_client{
        Client(needed(url, "url"), {text_or_none(own.token), text_or_none(own.name), text_or_none(own.authorities),
                                    text_or_none(own.cache), own.flies})};
  });
}

void stillpoint_client_close(stillpoint_client* client) { delete client; }

stillpoint_status stillpoint_client_world(const stillpoint_client* client, stillpoint_world** world) {
  return giving(world, [&] { return new stillpoint_world{client_of(client).world()}; });
}

stillpoint_status stillpoint_client_self(const stillpoint_client* client, stillpoint_id* id) {
  return giving(id, [&] { return plain(client_of(client).self()); });
}

stillpoint_status stillpoint_client_is_connected(const stillpoint_client* client, bool* connected) {
  return giving(connected, [&] { return client_of(client).is_connected(); });
}

stillpoint_status stillpoint_client_update(stillpoint_client* client, double seconds,
                                           void (*on_event)(void* user, const stillpoint_client_event* event),
                                           void (*on_contact)(void* user, const stillpoint_contact* contact),
                                           void* user) {
  return guarded([&] {
    for (const ClientEvent& event : client_of(client).update(seconds)) {
      const stillpoint_client_event own{
          sizeof own,   static_cast<int>(event.kind), event.text.c_str(), event.text.size(), event.request,
          event.status, plain(event.object),          event.edit};
      if (on_event != nullptr) on_event(user, &own);
    }
    report(client_of(client).contacts(), on_contact, user);
  });
}

stillpoint_status stillpoint_client_go_to_viewpoint(stillpoint_client* client, const char* name, uint32_t* request) {
  return giving(request, [&] { return client_of(client).go_to(needed(name, "name")); });
}

stillpoint_status stillpoint_client_go_to(stillpoint_client* client, const stillpoint_motion* motion,
                                          uint32_t* request) {
  return giving(request, [&] { return client_of(client).go_to(cpp(*needed(motion, "motion"))); });
}

stillpoint_status stillpoint_client_add_object(stillpoint_client* client, const stillpoint_object* object,
                                               uint32_t* request) {
  return giving(request, [&] { return client_of(client).add(object_from(object)); });
}

stillpoint_status stillpoint_client_remove_object(stillpoint_client* client, stillpoint_id id, uint32_t* request) {
  return giving(request, [&] { return client_of(client).remove(cpp(id)); });
}

stillpoint_status stillpoint_client_set_motion(stillpoint_client* client, stillpoint_id id,
                                               const stillpoint_motion* motion, uint32_t* request) {
  return giving(request, [&] { return client_of(client).set_motion(cpp(id), cpp(*needed(motion, "motion"))); });
}

stillpoint_status stillpoint_client_set_data(stillpoint_client* client, stillpoint_id id, const void* data,
                                             size_t length, uint32_t* request) {
  return giving(request, [&] { return client_of(client).set_data(cpp(id), bytes_of(data, length)); });
}

stillpoint_status stillpoint_client_add_edit(stillpoint_client* client, const stillpoint_flatten* flatten,
                                             uint32_t* request) {
  return giving(request, [&] { return client_of(client).flatten(flatten_from(flatten)); });
}

stillpoint_status stillpoint_client_undo_edit(stillpoint_client* client, uint64_t edit, uint32_t* request) {
  return giving(request, [&] { return client_of(client).undo(edit); });
}

stillpoint_status stillpoint_client_send(stillpoint_client* client, const void* bytes, size_t length) {
  return guarded([&] { client_of(client).send(bytes_of(bytes, length)); });
}

stillpoint_status stillpoint_client_model_file(const stillpoint_client* client, const char* model, const char* name,
                                               void* bytes, size_t capacity, size_t* length) {
  return giving(length, [&] {
    const std::optional<std::string> file = client_of(client).model_file(needed(model, "model"), text_or_none(name));
    if (!file) throw NotFound("the model has not come yet: ask again after a later update");
    file->copy(array(static_cast<char*>(bytes), capacity, "bytes").data(), capacity);
    return file->size();
  });
}
