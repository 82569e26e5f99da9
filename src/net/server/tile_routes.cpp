// The routes that give tiles: pictures for maps and globes, and quantized-mesh.

#include "formats/exports/quantized_mesh.h"
#include "formats/text/numbers.h"
#include "net/server/call.h"
#include "net/server/map_page.h"
#include "net/server/query.h"

namespace stillpoint::engine::server {
namespace {

/// The numbers of a path, which are parted by slashes and end in an extension.
template <std::size_t Count>
std::array<std::int64_t, Count> numbers_in(std::string_view rest, std::string_view extension, std::string_view form) {
  std::array<std::int64_t, Count> numbers{};
  for (std::int64_t& number : numbers) {
    const std::string_view mark = &number == &numbers.back() ? extension : "/";
    const std::size_t end = rest.find(mark);
    number = end == std::string_view::npos ? -1 : integer_in<std::int64_t>(rest.substr(0, end)).value_or(-1);
    if (number < 0) throw NotFound(fmt::format("a tile's path is {}", form));
    rest.remove_prefix(end + mark.size());
  }
  if (!rest.empty()) throw NotFound("there is no such tile");
  return numbers;
}

}  // namespace

std::string Routes::ground_version() const { return fmt::format("{}-{}", run_, authority_.world.edit_changes); }

void Routes::give_tile(const Call& call, const char* type, bool dated, std::function<std::string()> make) {
  aside(call, [type, dated, make = std::move(make), reply = call.reply] {
    const net::Response response{200, type, make(), {{"Cache-Control", dated ? "private, max-age=86400" : "no-store"}}};
    return [reply, response] { reply(response); };
  });
}

void Routes::get_tile(Call& call) {
  const auto numbers = numbers_in<4>(call.rest, ".png", "/map/tiles/BODY/LEVEL/COLUMN/ROW.png");
  const MapTile tile{numbers[1], numbers[2], numbers[3]};
  const std::vector<Body>& bodies = authority_.world.bodies;
  if (numbers[0] >= std::ssize(bodies) || !tile.is_on(bodies[numbers[0]].ground.shape()))
    throw NotFound("there is no such tile");
  give_tile(call, "image/png", Query(call.request.target, {"ground"}).text("ground").has_value(),
            [tile, ground = bodies[numbers[0]].ground] { return tile.draw(ground); });
}

void Routes::get_terrain(Call& call) {
  // Clients add the last two to what they are given.
  const Query query(call.request.target, {"body", "sea", "ground", "extensions", "v"});
  const Ground& ground = authority_.world.bodies[body_in(query, authority_.world)].ground;
  const Shape& shape = ground.shape();
  if (shape.flat()) throw NotFound("the body is a plane, and quantized-mesh has only globes");
  const std::string sea = query.text("sea").value_or("false");
  if (sea != "true" && sea != "false") throw Error("'sea' must be true or false");
  if (call.rest == "layer.json") {
    return call.reply(
        {200, "application/json",
         tiles::layer_json(shape, Region::whole(shape), tiles::TerrainTile::finest_level(shape), ground_version())});
  }
  const auto numbers = numbers_in<3>(call.rest, ".terrain", "/terrain/LEVEL/COLUMN/ROW.terrain");
  const tiles::TerrainTile tile{numbers[0], numbers[1], numbers[2]};
  if (!tile.is_on(shape)) throw NotFound("there is no such tile");
  const double error = tiles::TerrainTile::error_share * tiles::TerrainTile::assumed_error(shape, tile.level);
  give_tile(call, "application/vnd.quantized-mesh", query.text("ground").has_value(),
            [tile, ground, error, raised = sea == "true"] { return tile.encode(ground, raised, error); });
}

}  // namespace stillpoint::engine::server
