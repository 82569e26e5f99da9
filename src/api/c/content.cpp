// The C API's materials, signals and scatter rules.

#include "api/c/boundary.h"

using namespace stillpoint;
using namespace stillpoint::c;

stillpoint_status stillpoint_materials(const stillpoint_world* world, int32_t body,
                                       void (*on_material)(void* user, const stillpoint_material* material),
                                       void* user) {
  return guarded([&] {
    non_null(on_material, "on_material");
    for (const MaterialInfo& info : world_of(world).ground(body).materials()) {
      const stillpoint_material material{
          sizeof material,   info.name.c_str(),    static_cast<int>(info.type), static_cast<int>(info.pattern),
          info.friction,     info.texture.c_str(), info.normal_map.c_str(),     info.texture_size,
          info.data.c_str(), info.data.size()};
      on_material(user, &material);
    }
  });
}

stillpoint_status stillpoint_find_material(const stillpoint_world* world, int32_t body, const char* name,
                                           int32_t* type) {
  return guarded(type,
                 [&] { return static_cast<int>(world_of(world).ground(body).find_material(non_null(name, "name"))); });
}

stillpoint_status stillpoint_signal_names(const stillpoint_world* world, int32_t body,
                                          void (*on_name)(void* user, const char* name), void* user) {
  return guarded([&] {
    non_null(on_name, "on_name");
    for (const std::string& name : world_of(world).ground(body).signal_names()) on_name(user, name.c_str());
  });
}

stillpoint_status stillpoint_signals(const stillpoint_world* world, int32_t body, const char* name,
                                     const stillpoint_coordinates* places, size_t count, double* values) {
  return guarded([&] {
    world_of(world).ground(body).signals(non_null(name, "name"), places_of(places, count),
                                         span_of(values, count, "values"));
  });
}

stillpoint_status stillpoint_scatter_rules(const stillpoint_world* world, int32_t body,
                                           void (*on_rule)(void* user, const stillpoint_scatter_rule* rule),
                                           void* user) {
  return guarded([&] {
    non_null(on_rule, "on_rule");
    for (const ScatterRuleInfo& info : world_of(world).ground(body).scatter_rules()) {
      std::vector<const char*> models(info.models.size());
      std::ranges::transform(info.models, models.begin(), [](const std::string& path) { return path.c_str(); });
      const stillpoint_scatter_rule rule{sizeof rule,      info.name.c_str(), static_cast<int>(info.kind),
                                         info.unit_height, models.data(),     models.size()};
      on_rule(user, &rule);
    }
  });
}

stillpoint_status stillpoint_rule_model(const stillpoint_world* world, int32_t body, int32_t rule, int32_t variant,
                                        stillpoint_model_part* parts, size_t capacity, size_t* count,
                                        stillpoint_model_part* hull) {
  return guarded(count, [&] {
    thread_local ScatterModel last;
    last = scatter_model(world_of(world).ground(body), rule, variant);
    if (hull != nullptr) Sized(hull, "hull").set(hull_of(last));
    return store_parts(last.parts, parts, capacity);
  });
}
