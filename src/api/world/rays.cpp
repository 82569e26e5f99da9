#include <algorithm>

#include "api/world/state.h"
#include "base/errors.h"
#include "world/query/casts.h"

namespace stillpoint {
namespace {

/// Throws `Pending` if a client lacks edits along any of the casts, up to the hit that was found for that cast.
void require_edits(const EditCheck& check, const engine::Ephemeris& ephemeris, std::span<const engine::Cast> casts,
                   std::span<const engine::CastHit> hits) {
  bool complete = true;
  for (std::size_t body = 0; body < ephemeris.bodies.size(); ++body) {
    const engine::Shape& shape = ephemeris.bodies[body].ground.shape();
    const engine::Frame frame{static_cast<int>(body), true};
    for (std::size_t k = 0; k < casts.size(); ++k) {
      const engine::Cast& cast = casts[k];
      if (cast.range < 0.0 || !ephemeris.share_space(cast.frame, frame)) continue;
      const engine::Motion start = ephemeris.convert({cast.origin}, cast.frame, frame);
      const engine::Ray ray{start.position - engine::Position{}, start.rotation * cast.direction,
                            std::min(cast.range, hits[k].distance)};
      complete &= check.has_or_requests_along(body, shape, ray, cast.radius);
    }
  }
  if (!complete) EditCheck::throw_pending();
}

/// For each k below `count`, runs the cast that `make(k)` returns, and passes the result to `store(k, hit)`. Both may
/// be called from several threads. Each part of the batch holds the world's read lock while it tests the objects. The
/// test against the ground takes far longer, but uses a snapshot and needs no lock.
template <class Make, class Store>
void run_casts(WorldState& state, std::size_t count, const Make& make, const Store& store) {
  state.workers.for_each_part(count, [&](std::size_t start, std::size_t size) {
    std::vector<engine::Cast> casts(size);
    std::vector<engine::CastHit> hits(size);
    for (std::size_t k = 0; k < casts.size(); ++k) casts[k] = make(start + k);
    auto lock = state.read();
    const auto snapshot = state.snapshot();
    const engine::Ephemeris ephemeris{snapshot->bodies, state.world.time};
    cast_at_objects(ephemeris, state.world.objects, casts, hits);
    lock.unlock();
    cast_at_ground(ephemeris, casts, hits);
    if (snapshot->edit_check) require_edits(*snapshot->edit_check, ephemeris, casts, hits);
    for (std::size_t k = 0; k < casts.size(); ++k) store(start + k, hits[k]);
  });
}

}  // namespace

Hit World::cast(const Ray& ray) const {
  Hit hit;
  cast({&ray, 1}, {&hit, 1});
  return hit;
}

void World::cast(std::span<const Ray> rays, std::span<Hit> hits) const {
  check_batch(rays.size(), hits.size());
  const auto make = [&](std::size_t k) {
    const Ray& ray = rays[k];
    engine::Cast cast{to_engine(ray.frame),
                      to_engine(ray.origin),
                      to_engine(ray.direction),
                      ray.range,
                      ray.radius,
                      to_engine(ray.ignore),
                      ray.objects,
                      ray.sea,
                      ray.tolerance,
                      ray.scatter,
                      ray.spread};
    cast.layers = ray.layers;
    try {
      check_cast(cast, state_->world.bodies.size());
    } catch (const Error& error) {
      engine::throw_error("ray {}: {}", k, error.what());
    }
    return cast;
  };
  run_casts(*state_, rays.size(), make, [&](std::size_t k, const engine::CastHit& hit) {
    hits[k] = {static_cast<Hit::What>(hit.what),
               hit.distance,
               to_public(hit.position),
               to_public(hit.normal),
               hit.body,
               {hit.where, hit.height},
               to_public(hit.object),
               hit.tag,
               hit.kind,
               hit.rule,
               hit.key,
               hit.id};
  });
}

bool World::line_of_sight(const SightLine& line, Frame frame) const {
  return lines_of_sight({&line, 1}, frame).front();
}

std::vector<bool> World::lines_of_sight(std::span<const SightLine> lines, Frame frame) const {
  // Threads cannot write to the bits of one `vector<bool>`.
  std::vector<std::uint8_t> clear(lines.size());
  run_casts(
      *state_, lines.size(),
      [&](std::size_t k) {
        return sight_line(state_->checked(frame), to_engine(lines[k].from), to_engine(lines[k].to));
      },
      [&](std::size_t k, const engine::CastHit& hit) {
        clear[k] = hit.what == engine::CastHit::What::nothing ? 1 : 0;
      });
  return {clear.begin(), clear.end()};
}

}  // namespace stillpoint
