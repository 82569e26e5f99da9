// Tests that a client's ground queries are either exact or pending, wherever the edits are.

#include <stillpoint/client.h>
#include <stillpoint/server.h>
#include <stillpoint/stillpoint_net.h>

#include "base/random.h"
#include "support/errors.h"
#include "support/served.h"

namespace stillpoint {
namespace {

/// Runs a server in this process, so that its answers can be compared with a client's.
struct FarEdits : testing::TestWithParam<bool> {
  static std::string write_world(const engine::test::Folder& place, bool flat) {
    place.write("w.toml", std::string("format = 1\nviewpoint = [{ at = [0, 0, 0] }]\n[[body]]\n") +
                              (flat ? "shape = 'plane'\nsize = 4000000" : "radius = 1000000") +
                              "\nscatter = [{ kind = 'rock', spacing = 5 }]\n");
    return place / "w.toml";
  }
  /// Takes degrees on the globe. On the plane, it returns coordinates that are about the same distance apart.
  static Coordinates at(double lat, double lon) {
    return GetParam() ? Coordinates{10000 * lon, 10000 * lat} : Coordinates{lat, lon};
  }
  EditId raise(const Coordinates& where, double height) {
    return truth.flatten({.path = {{where, height}}, .radius = 3, .falloff = 1, .surface = SurfaceType::snow});
  }
  template <class Query>
  static bool is_pending(const Query& query) {
    try {
      query();
      return false;
    } catch (const Error& error) {
      EXPECT_NE(dynamic_cast<const Pending*>(&error), nullptr) << error.what();
      return true;
    }
  }
  /// Repeats a query until it is no longer pending, and returns the answer.
  template <class Query>
  static auto answer_of(Client& client, const Query& query) {
    decltype(query(client.world())) answer{};
    EXPECT_TRUE(engine::test::eventually([&] {
      client.update(0.005);
      return !is_pending([&] { answer = query(client.world()); });
    }));
    return answer;
  }

  engine::test::Folder folder;
  Server server{write_world(folder, GetParam()), {.listen = "127.0.0.1:0"}};
  World truth = server.world();
  std::jthread thread{[this](const std::stop_token& stop) {
    const std::stop_callback stopper(stop, [this] { server.stop(); });
    server.run();
  }};
};

TEST_P(FarEdits, EveryKindOfQueryIsPendingAndThenExact) {
  using Query = std::function<double(const World&, const Coordinates&)>;
  const auto aloft = [](const World& world, const Coordinates& where, double east) {
    const Ground ground = world.ground();
    return ground.position(where, 40, Above::datum) + ground.rotation(where) * Vec3{east, 0, 0};
  };
  const auto eastward = [&](const World& world, const Coordinates& where, double radius) {
    const Vec3 east = world.ground().rotation(where) * Vec3{1, 0, 0};
    return world.cast({.origin = aloft(world, where, -5000), .direction = east, .range = 1e4, .radius = radius})
        .distance;
  };
  const std::vector<Query> queries{
      [](const World& world, const Coordinates& where) { return world.ground().height(where); },
      [](const World& world, const Coordinates& where) {
        return world.ground().locate(world.ground().position(where)).height;
      },
      [](const World& world, const Coordinates& where) {
        return static_cast<double>(world.ground().surface(where).type);
      },
      [](const World& world, const Coordinates& where) {
        const Ground ground = world.ground();
        const Position beside = ground.position(where, 0, Above::datum) + ground.rotation(where) * Vec3{2000, 0, 0};
        return ground.normal(ground.locate(beside).where, 4000).x;
      },
      [](const World& world, const Coordinates& where) {
        return static_cast<double>(world.ground().scatter(where, 4).size());
      },
      [](const World& world, const Coordinates& where) {
        return world.ground().locate(world.ground().collision_mesh(Square{where, 20}, 2).origin).height;
      },
      // These rays pass above all the ground that the client has.
      [&](const World& world, const Coordinates& where) { return eastward(world, where, 0); },
      [&](const World& world, const Coordinates& where) { return eastward(world, where, 1); },
      [&](const World& world, const Coordinates& where) {
        return world.line_of_sight({aloft(world, where, -5000), aloft(world, where, 5000)}) ? 1.0 : 0.0;
      }};
  for (std::size_t k = 0; k < queries.size(); ++k) raise(at(30, 10.0 * static_cast<double>(k)), 80);
  Client client(server.url());
  for (std::size_t k = 0; k < queries.size(); ++k) {
    const auto query = [&](const World& world) { return queries[k](world, at(30, 10.0 * static_cast<double>(k))); };
    EXPECT_TRUE(is_pending([&] { query(client.world()); })) << k;
    EXPECT_EQ(answer_of(client, query), query(truth)) << k;
  }
  EXPECT_EQ(client.world().ground().height(at(30, 0)), 80);
}

TEST_P(FarEdits, NothingIsPendingBesideThePlayerOrFarFromAllEdits) {
  // The second edit is out of sight, but in the player's own block.
  raise(at(0.02, 0), 5);
  raise(at(0.9, 0.9), 80);
  Client client(server.url());
  for (int frame = 0; frame < 60; ++frame) {
    if (frame % 10 == 0) raise(at(0.03, 0.001 * frame), 1);
    EXPECT_EQ(client.world().ground().height(at(0.02, 0)), 5);
    EXPECT_EQ(client.world().ground().height(at(-60, 120)), 0);
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    client.update(0.005);
  }
  EXPECT_THROW(std::ignore = client.world().ground().height(at(0.9, 0.9)), Pending);
}

TEST_P(FarEdits, ABatchAllOverTheWorldIsAnsweredAndFollowsLaterEdits) {
  engine::Random random(1);
  std::vector<Coordinates> places(200);
  for (Coordinates& place : places) place = at(random.between(-80, 80), random.between(-180, 180));
  std::vector<EditId> edits(places.size());
  for (std::size_t k = 0; k < places.size(); ++k) edits[k] = raise(places[k], random.between(1, 99));
  const auto heights = [&](const World& world) {
    std::vector<double> found(places.size());
    world.ground().heights(places, found);
    return found;
  };
  Client client(server.url());
  EXPECT_EQ(answer_of(client, heights), heights(truth));
  truth.undo(edits[0]);
  raise(places[1], 200);
  EXPECT_TRUE(engine::test::eventually([&] { return answer_of(client, heights) == heights(truth); }));
}

TEST_P(FarEdits, TheCApiReturnsThePendingStatus) {
  raise(at(30, 0), 80);
  stillpoint_client* client = nullptr;
  stillpoint_world* world = nullptr;
  ASSERT_EQ(stillpoint_client_open(server.url().c_str(), nullptr, &client), STILLPOINT_OK);
  ASSERT_EQ(stillpoint_client_world(client, &world), STILLPOINT_OK);
  const stillpoint_coordinates where{at(30, 0).lat, at(30, 0).lon};
  double height = 0;
  EXPECT_EQ(stillpoint_heights(world, 0, &where, 1, &height), STILLPOINT_PENDING);
  stillpoint_client_close(client);
  stillpoint_world_close(world);
}

INSTANTIATE_TEST_SUITE_P(OnAGlobeAndAPlane, FarEdits, testing::Bool());

}  // namespace
}  // namespace stillpoint
