// The C API's errors, values and worlds.

#include "api/c/boundary.h"

using namespace stillpoint;
using namespace stillpoint::c;

namespace {

/// The buffer has a fixed size, so that running out of memory can be reported too.
thread_local std::array<char, 1024> last_error{};

/// Truncates the text to fit, and terminates it with a zero.
template <std::size_t Size>
void copy_text(std::string_view text, std::span<char, Size> target) {
  target[text.copy(target.data(), Size - 1)] = '\0';
}

WorldOptions options_of(const stillpoint_world_options* pointer) {
  const stillpoint_world_options given = read_options(pointer);
  WorldOptions options{.accept_new_ground = given.accept_new_ground};
  if (given.step_rate != 0) options.step_rate = given.step_rate;
  options.queries = {given.cache_budget != nullptr ? *given.cache_budget : options.queries.cache_budget, given.threads,
                     poster_of(given.post_task, given.user)};
  if (given.read_file == nullptr) return options;
  options.read_file = [given](const std::string& path) -> std::optional<std::string> {
    const void* bytes = nullptr;
    std::size_t length = 0;
    if (!given.read_file(given.user, path.c_str(), &bytes, &length)) return std::nullopt;
    return std::string(bytes_of(bytes, length, "bytes"));
  };
  return options;
}

}  // namespace

stillpoint_status stillpoint::c::status_of_current_exception() noexcept {
  const auto fail = [](const char* message, stillpoint_status status) {
    copy_text(message, std::span(last_error));
    return status;
  };
  try {
    throw;
  } catch (const NullArgument& error) {
    return fail(error.what(), STILLPOINT_NULL_ARGUMENT);
  } catch (const NotFound& error) {
    return fail(error.what(), STILLPOINT_NOT_FOUND);
  } catch (const Pending& error) {
    return fail(error.what(), STILLPOINT_PENDING);
  } catch (const Error& error) {
    return fail(error.what(), STILLPOINT_BAD_INPUT);
  } catch (const std::bad_alloc&) {
    return fail("out of memory", STILLPOINT_OUT_OF_MEMORY);
  } catch (const std::exception& error) {
    return fail(error.what(), STILLPOINT_FAILED);
  } catch (...) {
    return fail("a callback threw an exception", STILLPOINT_FAILED);
  }
}

const char* stillpoint_last_error() { return last_error.data(); }

const char* stillpoint_version() { return STILLPOINT_VERSION; }

stillpoint_status stillpoint_offset(stillpoint_position from, stillpoint_position to, stillpoint_vec3* meters) {
  return guarded(meters, [&] { return from_c(to) - from_c(from); });
}

stillpoint_status stillpoint_translate(stillpoint_position from, stillpoint_vec3 meters, stillpoint_position* to) {
  return guarded(to, [&] { return from_c(from) + from_c(meters); });
}

stillpoint_status stillpoint_rotate(stillpoint_quat rotation, stillpoint_vec3 vector, stillpoint_vec3* turned) {
  return guarded(turned, [&] { return from_c(rotation) * from_c(vector); });
}

stillpoint_status stillpoint_world_open(const char* file_or_preset, const stillpoint_world_options* options,
                                        stillpoint_world** world) {
  return guarded(world, [&] {
    return new stillpoint_world{World::open(non_null(file_or_preset, "file_or_preset"), options_of(options))};
  });
}

stillpoint_status stillpoint_world_from_memory(const void* bytes, size_t length, const char* name,
                                               const stillpoint_world_options* options, stillpoint_world** world) {
  return guarded(world, [&] {
    const std::string_view text = bytes_of(bytes, length, "bytes");
    return new stillpoint_world{World::from_memory(text, name == nullptr ? "world" : name, options_of(options))};
  });
}

stillpoint_status stillpoint_world_checkpoint(const stillpoint_world* world,
                                              void (*on_bytes)(void* user, const void* bytes, size_t length),
                                              void* user) {
  return guarded([&] {
    const std::string bytes = world_of(world).checkpoint();
    non_null(on_bytes, "on_bytes")(user, bytes.data(), bytes.size());
  });
}

stillpoint_status stillpoint_world_restore(const void* bytes, size_t length, const stillpoint_world_options* options,
                                           stillpoint_world** world) {
  return guarded(world, [&] {
    return new stillpoint_world{World::restore(bytes_of(bytes, length, "bytes"), options_of(options))};
  });
}

stillpoint_status stillpoint_world_save(const stillpoint_world* world, const char* path) {
  return guarded([&] { world_of(world).save(non_null(path, "path")); });
}

stillpoint_status stillpoint_world_load(const char* saved, const char* file_or_preset,
                                        const stillpoint_world_options* options, stillpoint_world** world) {
  return guarded(world, [&] {
    return new stillpoint_world{
        World::load(non_null(saved, "saved"), text_or_empty(file_or_preset), options_of(options))};
  });
}

void stillpoint_world_close(stillpoint_world* world) { delete world; }

stillpoint_status stillpoint_world_warnings(const stillpoint_world* world, char* text, size_t capacity,
                                            size_t* length) {
  return guarded(length, [&] {
    std::string lines;
    for (const std::string& warning : world_of(world).warnings()) lines += warning + '\n';
    lines.copy(span_of(text, capacity, "text").data(), capacity);
    return lines.size();
  });
}

stillpoint_status stillpoint_body_count(const stillpoint_world* world, int32_t* count) {
  return guarded(count, [&] { return world_of(world).body_count(); });
}

stillpoint_status stillpoint_find_body(const stillpoint_world* world, const char* name, int32_t* body) {
  return guarded(body, [&] { return world_of(world).find_body(non_null(name, "name")); });
}

stillpoint_status stillpoint_get_body(const stillpoint_world* world, int32_t body, stillpoint_body_info* info) {
  return guarded(info, [&] {
    const BodyInfo found = world_of(world).body(body);
    stillpoint_body_info result{.parent = found.parent,
                                .flat = found.flat,
                                .has_sea = found.sea_level.has_value(),
                                .radius = found.radius,
                                .polar_radius = found.polar_radius,
                                .gravity = found.gravity,
                                .sea_level = found.sea_level.value_or(0.0),
                                .day = found.day};
    copy_text(found.name, std::span(result.name));
    return result;
  });
}

stillpoint_status stillpoint_viewpoint(const stillpoint_world* world, const char* name, stillpoint_motion* motion) {
  return guarded(motion, [&] { return world_of(world).viewpoint(non_null(name, "name")); });
}

stillpoint_status stillpoint_convert(const stillpoint_world* world, const stillpoint_motion* motion,
                                     stillpoint_frame to, stillpoint_motion* converted) {
  return guarded(converted, [&] { return world_of(world).convert(from_c(*non_null(motion, "motion")), from_c(to)); });
}
