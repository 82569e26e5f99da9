// The C API's errors, values, worlds and edits.

#include "api/c/boundary.h"

using namespace stillpoint;
using namespace stillpoint::c;

namespace {

/// Of a fixed size, so that running out of memory can be reported too.
thread_local std::array<char, 1024> last_error{};

template <std::size_t Size>
void copy_text(std::string_view text, std::span<char, Size> target) {
  target[text.copy(target.data(), Size - 1)] = '\0';
}

WorldOptions options_of(const stillpoint_world_options* given) {
  WorldOptions options;
  if (given == nullptr) return options;
  const stillpoint_world_options own = Sized(given, "options").get();
  if (own.step_rate != 0) options.step_rate = own.step_rate;
  if (own.read_file == nullptr) return options;
  options.read_file = [own](const std::string& path) -> std::optional<std::string> {
    const void* bytes = nullptr;
    std::size_t length = 0;
    if (!own.read_file(own.user, path.c_str(), &bytes, &length)) return std::nullopt;
    const auto text = array(static_cast<const char*>(bytes), length, "bytes");
    return std::string(text.begin(), text.end());
  };
  return options;
}

}  // namespace

stillpoint_status stillpoint::c::status_of_failure() noexcept {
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
  return giving(meters, [&] { return plain(cpp(to) - cpp(from)); });
}

stillpoint_status stillpoint_translate(stillpoint_position from, stillpoint_vec3 meters, stillpoint_position* to) {
  return giving(to, [&] { return plain(cpp(from) + cpp(meters)); });
}

stillpoint_status stillpoint_rotate(stillpoint_quat rotation, stillpoint_vec3 vector, stillpoint_vec3* turned) {
  return giving(turned, [&] { return plain(cpp(rotation) * cpp(vector)); });
}

stillpoint_status stillpoint_world_open(const char* file_or_preset, const stillpoint_world_options* options,
                                        stillpoint_world** world) {
  return giving(world, [&] {
    return new stillpoint_world{World::open(needed(file_or_preset, "file_or_preset"), options_of(options))};
  });
}

stillpoint_status stillpoint_world_from_memory(const void* bytes, size_t length, const char* name,
                                               const stillpoint_world_options* options, stillpoint_world** world) {
  return giving(world, [&] {
    const std::string_view text(array(static_cast<const char*>(bytes), length, "bytes").data(), length);
    return new stillpoint_world{World::from_memory(text, name == nullptr ? "world" : name, options_of(options))};
  });
}

void stillpoint_world_close(stillpoint_world* world) { delete world; }

stillpoint_status stillpoint_world_warnings(const stillpoint_world* world, char* text, size_t capacity,
                                            size_t* length) {
  return giving(length, [&] {
    std::string lines;
    for (const std::string& warning : world_of(world).warnings()) lines += warning + '\n';
    lines.copy(array(text, capacity, "text").data(), capacity);
    return lines.size();
  });
}

stillpoint_status stillpoint_body_count(const stillpoint_world* world, int32_t* count) {
  return giving(count, [&] { return world_of(world).body_count(); });
}

stillpoint_status stillpoint_find_body(const stillpoint_world* world, const char* name, int32_t* body) {
  return giving(body, [&] { return world_of(world).find_body(needed(name, "name")); });
}

stillpoint_status stillpoint_get_body(const stillpoint_world* world, int32_t body, stillpoint_body_info* info) {
  return filling(info, [&] {
    const BodyInfo own = world_of(world).body(body);
    stillpoint_body_info result{0,
                                {},
                                own.parent,
                                own.flat,
                                own.sea_level.has_value(),
                                own.radius,
                                own.polar_radius,
                                own.gravity,
                                own.sea_level.value_or(0.0)};
    copy_text(own.name, std::span(result.name));
    return result;
  });
}

stillpoint_status stillpoint_viewpoint(const stillpoint_world* world, const char* name, stillpoint_motion* motion) {
  return giving(motion, [&] { return plain(world_of(world).viewpoint(needed(name, "name"))); });
}

stillpoint_status stillpoint_convert(const stillpoint_world* world, const stillpoint_motion* motion,
                                     stillpoint_frame to, stillpoint_motion* converted) {
  return giving(converted, [&] { return plain(world_of(world).convert(cpp(*needed(motion, "motion")), cpp(to))); });
}

Flatten stillpoint::c::flatten_from(const stillpoint_flatten* flatten) {
  const stillpoint_flatten given = Sized(flatten, "flatten").get();
  Flatten own{.radius = given.radius, .falloff = given.falloff, .color = color_of(given.color), .body = given.body};
  for (const stillpoint_coordinates& where : array(given.path, given.count, "path")) {
    own.path.push_back(
        {cpp(where), given.heights == nullptr ? std::nullopt : std::optional(given.heights[own.path.size()])});
  }
  if (given.surface != nullptr) own.surface = choice("the surface", *given.surface, SurfaceType::rock);
  return own;
}

stillpoint_status stillpoint_add_edit(stillpoint_world* world, const stillpoint_flatten* flatten, uint64_t* edit) {
  return giving(edit, [&] { return world_of(world).flatten(flatten_from(flatten)); });
}

stillpoint_status stillpoint_undo_edit(stillpoint_world* world, uint64_t edit) {
  return guarded([&] { world_of(world).undo(edit); });
}
