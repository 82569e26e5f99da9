// The C API's client.

#include "api/c/boundary.h"
#include "stillpoint/client.h"

using namespace stillpoint;
using namespace stillpoint::c;

struct stillpoint_client {  // NOLINT(readability-identifier-naming)
  Client client;
};

namespace {

static_assert(all_have_number(STILLPOINT_CONNECTED, ClientEvent::Kind::connected));
static_assert(all_have_number(STILLPOINT_INTERRUPTED, ClientEvent::Kind::interrupted));
static_assert(all_have_number(STILLPOINT_ENDED, ClientEvent::Kind::ended));
static_assert(all_have_number(STILLPOINT_PLACED, ClientEvent::Kind::placed));
static_assert(all_have_number(STILLPOINT_CORRECTED, ClientEvent::Kind::corrected));
static_assert(all_have_number(STILLPOINT_ANSWERED, ClientEvent::Kind::answered));
static_assert(all_have_number(STILLPOINT_MESSAGE, ClientEvent::Kind::message));

Client& client_of(stillpoint_client* handle) { return non_null(handle, "client")->client; }
const Client& client_of(const stillpoint_client* handle) { return non_null(handle, "client")->client; }

}  // namespace

template <>
stillpoint_abilities stillpoint::c::defaults() {
  return to_c(Abilities());
}

stillpoint_status stillpoint_abilities_init(stillpoint_abilities* abilities, size_t size) {
  return initialize(abilities, size);
}

stillpoint_status stillpoint_client_open(const char* url, const stillpoint_client_options* options,
                                         stillpoint_client** client) {
  return guarded(client, [&] {
    const stillpoint_client_options given = read_options(options);
    const ClientOptions settings{text_or_empty(given.token), text_or_empty(given.name),
                                 text_or_empty(given.authorities), text_or_empty(given.cache), given.flies};
    return new stillpoint_client{Client(non_null(url, "url"), settings)};
  });
}

void stillpoint_client_close(stillpoint_client* client) { delete client; }

stillpoint_status stillpoint_client_world(const stillpoint_client* client, stillpoint_world** world) {
  return guarded(world, [&] { return new stillpoint_world{client_of(client).world()}; });
}

stillpoint_status stillpoint_client_self(const stillpoint_client* client, stillpoint_id* id) {
  return guarded(id, [&] { return client_of(client).self(); });
}

stillpoint_status stillpoint_client_vehicle(const stillpoint_client* client, stillpoint_id* id) {
  return guarded(id, [&] { return client_of(client).vehicle(); });
}

stillpoint_status stillpoint_client_abilities(const stillpoint_client* client, stillpoint_abilities* abilities) {
  return guarded(abilities, [&] { return to_c(client_of(client).abilities()); });
}

stillpoint_status stillpoint_client_is_connected(const stillpoint_client* client, bool* connected) {
  return guarded(connected, [&] { return client_of(client).is_connected(); });
}

stillpoint_status stillpoint_client_update(stillpoint_client* client, double seconds,
                                           void (*on_event)(void* user, const stillpoint_client_event* event),
                                           void (*on_contact)(void* user, const stillpoint_contact* contact),
                                           void* user) {
  return guarded([&] {
    for (const ClientEvent& event : client_of(client).update(seconds)) {
      std::vector<stillpoint_id> objects(event.objects.size());
      copy_to_c(event.objects, std::span(objects));
      const stillpoint_client_event converted{sizeof converted,
                                              static_cast<int>(event.kind),
                                              event.text.c_str(),
                                              event.text.size(),
                                              event.request,
                                              event.status,
                                              to_c(event.object),
                                              event.edit,
                                              event.removed.data(),
                                              event.added.data(),
                                              std::min(event.removed.size(), event.added.size()),
                                              objects.data(),
                                              event.edits.data(),
                                              objects.size()};
      if (on_event != nullptr) on_event(user, &converted);
    }
    report_contacts(client_of(client).contacts(), on_contact, user);
  });
}

stillpoint_status stillpoint_client_go_to_viewpoint(stillpoint_client* client, const char* name, uint32_t* request) {
  return guarded(request, [&] { return client_of(client).go_to(non_null(name, "name")); });
}

stillpoint_status stillpoint_client_go_to(stillpoint_client* client, const stillpoint_motion* motion,
                                          uint32_t* request) {
  return guarded(request, [&] { return client_of(client).go_to(from_c(*non_null(motion, "motion"))); });
}

stillpoint_status stillpoint_client_add_object(stillpoint_client* client, const stillpoint_object* object,
                                               uint32_t* request) {
  return guarded(request, [&] { return client_of(client).add(object_of(object)); });
}

stillpoint_status stillpoint_client_remove_object(stillpoint_client* client, stillpoint_id id, uint32_t* request) {
  return guarded(request, [&] { return client_of(client).remove(from_c(id)); });
}

stillpoint_status stillpoint_client_set_motion(stillpoint_client* client, stillpoint_id id,
                                               const stillpoint_motion* motion, uint32_t* request) {
  return guarded(request,
                 [&] { return client_of(client).set_motion(from_c(id), from_c(*non_null(motion, "motion"))); });
}

stillpoint_status stillpoint_client_set_data(stillpoint_client* client, stillpoint_id id, const void* data,
                                             size_t length, uint32_t* request) {
  return guarded(request, [&] { return client_of(client).set_data(from_c(id), checked_data(data, length)); });
}

stillpoint_status stillpoint_client_add_edit(stillpoint_client* client, const stillpoint_flatten* flatten,
                                             uint32_t* request) {
  return guarded(request, [&] { return client_of(client).flatten(flatten_of(flatten)); });
}

stillpoint_status stillpoint_client_add_stroke(stillpoint_client* client, const stillpoint_brush* brush,
                                               uint32_t* request) {
  return guarded(request, [&] { return client_of(client).brush(brush_of(brush)); });
}

stillpoint_status stillpoint_client_add_clearing(stillpoint_client* client, const stillpoint_clearing* clearing,
                                                 uint32_t* request) {
  return guarded(request, [&] { return client_of(client).clear(clearing_of(clearing)); });
}

stillpoint_status stillpoint_client_undo_edit(stillpoint_client* client, uint64_t edit, uint32_t* request) {
  return guarded(request, [&] { return client_of(client).undo(edit); });
}

stillpoint_status stillpoint_client_drive(stillpoint_client* client, stillpoint_id vehicle, uint32_t* request) {
  return guarded(request, [&] { return client_of(client).drive(from_c(vehicle)); });
}

stillpoint_status stillpoint_client_ride(stillpoint_client* client, stillpoint_id vehicle, uint32_t* request) {
  return guarded(request, [&] { return client_of(client).ride(from_c(vehicle)); });
}

stillpoint_status stillpoint_client_dock(stillpoint_client* client, stillpoint_id other, uint32_t* request) {
  return guarded(request, [&] { return client_of(client).dock(from_c(other)); });
}

stillpoint_status stillpoint_client_undock(stillpoint_client* client, stillpoint_id other, uint32_t* request) {
  return guarded(request, [&] { return client_of(client).undock(from_c(other)); });
}

stillpoint_status stillpoint_client_alight(stillpoint_client* client, uint32_t* request) {
  return guarded(request, [&] { return client_of(client).alight(); });
}

stillpoint_status stillpoint_client_end_batch(stillpoint_client* client, uint32_t* request) {
  return guarded(request, [&] { return client_of(client).end_batch(); });
}

stillpoint_status stillpoint_client_begin_batch(stillpoint_client* client) {
  return guarded([&] { client_of(client).begin_batch(); });
}

stillpoint_status stillpoint_client_cancel_batch(stillpoint_client* client) {
  return guarded([&] { client_of(client).cancel_batch(); });
}

stillpoint_status stillpoint_client_send(stillpoint_client* client, const void* bytes, size_t length) {
  return guarded([&] { client_of(client).send(checked_data(bytes, length)); });
}

stillpoint_status stillpoint_client_model_file(const stillpoint_client* client, const char* model, const char* name,
                                               void* bytes, size_t capacity, size_t* length) {
  return guarded(length, [&] {
    const std::optional<std::string> file = client_of(client).model_file(non_null(model, "model"), text_or_empty(name));
    if (!file) throw NotFound("the model has not come yet: ask again after a later update");
    file->copy(span_of(static_cast<char*>(bytes), capacity, "bytes").data(), capacity);
    return file->size();
  });
}
