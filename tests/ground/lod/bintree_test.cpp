#include <gtest/gtest.h>

#include "ground/lod/roam.h"
#include "ground/lod/weld.h"
#include "support/errors.h"
#include "support/topology.h"
#include "support/worlds.h"

namespace stillpoint::engine::test {
namespace {

constexpr Lens lens{60, 640, 360};

std::array<glm::dvec3, 3> corners_of(const BintreeMesh& mesh, std::size_t triangle, const Position& from = {}) {
  const auto corner = [&](int k) { return mesh.vertices[mesh.indices[3 * triangle + k]].position - from; };
  return {corner(0), corner(1), corner(2)};
}

void expect_closed(const Shape& shape, const BintreeMesh& mesh) {
  const Topology topology = topology_of(mesh.vertices.size(), mesh.indices);
  EXPECT_EQ(topology.euler, shape.flat() ? 1 : 2);
  EXPECT_EQ(topology.bad_edges, 0);
  const auto on_rim = [&](const BintreeMesh::Vertex& vertex) {
    const glm::dvec3 at = glm::abs(vertex.position - Position{});
    return shape.flat() && std::max(at.x, at.y) == shape.radius();
  };
  EXPECT_EQ(topology.open_edges, std::ranges::count_if(mesh.vertices, on_rim));
}

TEST(Bintree, StaysWatertightAndWithinItsBudgetThroughARandomFlight) {
  Random random(3);
  for (const std::string_view name : {"earthlike", "flat", "every kind"}) {
    const Body body = sample_body(name);
    for (const int budget : {8, 9, 101, 6000}) {
      Roam roam(body.ground, {.for_picture = budget % 2 == 0, .triangles = budget});
      Eye eye = random_eye(body, random);
      for (int frame = 0; frame < 60; ++frame) {
        if (frame % 12 == 0) eye = random_eye(body, random);
        eye.lens = lens;
        eye.position = eye.position + eye.body_from_eye[0] * std::pow(10.0, random.between(-2, 3));
        eye.body_from_eye = eye.body_from_eye * glm::mat3_cast(rotation_by({0, random.between(-0.3, 0.3), 0}));
        roam.update(eye, frame % 3 == 0 ? INT_MAX : 200);
        const BintreeMesh mesh = *roam.selection().bintree;
        ASSERT_LE(mesh.indices.size(), 3U * budget) << name;
        expect_closed(body.ground.shape(), mesh);
      }
    }
  }
}

TEST(Bintree, AnUnchangedCameraCostsNoSplitAndNoMerge) {
  Random random(4);
  for (const std::string_view name : sample_names) {
    const Body body = sample_body(name);
    Roam roam(body.ground, {.triangles = 5000});
    for (int round = 0; round < 12; ++round) {
      Eye eye = random_eye(body, random);
      eye.lens = lens;
      ASSERT_TRUE(roam.update(eye).settled) << name;
      const Roam::Work again = roam.update(eye);
      EXPECT_EQ(again.splits + again.merges, 0) << name;
    }
  }
}

TEST(Bintree, FortySplitsOfA6000KmPlanetGiveEdgesOf9To21Meters) {
  const Shape shape = Shape::sphere(6e6);
  Random random(5);
  Range edges = Range::none();
  for (int path = 0; path < 400; ++path) {
    Bintree tree(shape);
    int index = path % 8;
    while (tree[index].level < 40) {
      while (tree[index].is_leaf()) tree.split(tree.first_forced(index).first);
      index = tree[index].children + static_cast<int>(random.bits() % 2);
    }
    const auto site = [&](int k) { return tree.vertices()[tree[index].corners[k % 3]].site.at; };
    edges.include(
        std::max({glm::distance(site(0), site(1)), glm::distance(site(1), site(2)), glm::distance(site(2), site(0))}));
  }
  EXPECT_GT(edges.low, 8.9);
  EXPECT_LT(edges.high, 21.0);
  EXPECT_GT(edges.span(), 8.0);
}

TEST(Bintree, OverARootVertexItGoesOnToCentimetersWithNoSpike) {
  const Body body = preset_body("earthlike");
  const Shape& shape = body.ground.shape();
  for (const Coordinates root : {Coordinates{90, 0}, {-90, 0}, {0, 0}, {0, 90}, {0, 180}, {0, -90}}) {
    const Eye eye{shape.position({shape.site(root), body.ground.height(shape.site(root)) + 2.0}),
                  shape.body_from_local(root) * local_from_eye({0, -80, 0}), lens};
    Roam roam(body.ground, {.for_picture = false, .triangles = 20000});
    roam.update(eye);
    const BintreeMesh mesh = *roam.selection().bintree;
    double shortest = HUGE_VAL;
    for (std::size_t triangle = 0; triangle < mesh.shown; triangle += 1) {
      const auto [a, b, c] = corners_of(mesh, triangle, eye.position);
      const double base = glm::distance(b, c);
      shortest = std::min(shortest, base);
      if (glm::length(a) > 2.1 && triangle % 16 != 0) continue;
      for (const glm::dvec3& corner : {a, b, c}) {
        const Location place = shape.locate(eye.position + corner);
        ASSERT_NEAR(place.height, body.ground.height(place.site), 0.15 * base) << root.lat << "," << root.lon;
      }
    }
    EXPECT_LT(shortest, 0.05);
  }
}

TEST(Bintree, FlatGroundSplitsLateUnlessDistanceAloneDecides) {
  const Body body = body_from(R"(size = 4000
layer = [{ wavelength = 200, amplitude = 30, octaves = 6 }, { kind = "flatten", at = [-1000, 0], radius = 900, falloff = 50 }])");
  const Eye eye = eye_at(body, {0, -1500}, 600, {0, -20, 0}, lens);
  const auto pad_share = [&](bool by_distance) {
    Roam roam(body.ground, {.for_picture = false, .triangles = 20000, .by_distance = by_distance});
    roam.update(eye);
    const auto mesh = roam.selection().bintree;
    const auto triangles_around = [&](double east) {
      return std::ranges::count_if(mesh->vertices, [&](const BintreeMesh::Vertex& vertex) {
        return glm::distance(glm::dvec2(vertex.position - Position{}), {east, 0}) < 700;
      });
    };
    return static_cast<double>(triangles_around(-1000)) / static_cast<double>(triangles_around(1000));
  };
  EXPECT_LT(pad_share(false), 0.1);
  EXPECT_NEAR(pad_share(true), 1.0, 0.2);
}

TEST(Bintree, CullingDropsNothingInViewAndWhatIsBehindIsMergedAway) {
  const Body body = preset_body("earthlike");
  const Shape& shape = body.ground.shape();
  Random random(6);
  Roam roam(body.ground, {.for_picture = false, .triangles = 8000});
  Eye eye;
  for (int round = 0; round < 240; ++round) {
    // The eye jumps, and between jumps makes small steps and turns, which reuse earlier culling results.
    if (round % 30 == 0) eye = random_eye(body, random);
    eye.lens = lens;
    eye.position = eye.position + eye.body_from_eye * glm::dvec3(1, 1, 0) *
                                      (0.01 * (round % 7) * std::abs(shape.locate(eye.position).height));
    eye.body_from_eye = eye.body_from_eye * glm::mat3_cast(rotation_by({0, 0.004 * (round % 5), 0}));
    roam.update(eye);
    const Selection selection = roam.selection();
    const BintreeMesh& mesh = *selection.bintree;
    EXPECT_GT(selection.culled_horizon, 0);
    EXPECT_EQ(mesh.shown + selection.culled_horizon + selection.culled_view, mesh.indices.size() / 3);
    EXPECT_LT(selection.culled_horizon + selection.culled_view, 3200);
    const Horizon horizon(shape, body.ground.height_bounds().low, eye.position);
    for (std::size_t k = 3 * mesh.shown; k < mesh.indices.size(); ++k) {
      const BintreeMesh::Vertex& vertex = mesh.vertices[mesh.indices[k]];
      const glm::dvec3 offset = vertex.position - eye.position;
      ASSERT_TRUE(Frustum(eye).excludes(offset, 0.0) || horizon.hides(glm::length(offset), vertex.height));
    }
  }
  // The slots that merges free are reused.
  EXPECT_LE(roam.tree().triangles().size(), 2U * 8000);
  roam.set_budget(100);
  roam.update(random_eye(body, random));
  EXPECT_LE(roam.tree().leaves(), 100);
}

TEST(Bintree, FollowsAnEditAndItsUndoing) {
  const Body body = preset_body("moon");
  const Site site = body.ground.shape().site({10, 20});
  const double natural = body.ground.height(site);
  const Ground edited = body.ground.with(body.ground.accept({{{{10, 20}, natural - 3}}, {30, 10}}));
  const Eye eye = eye_at(body, {10, 20}, 15, {0, -90, 0}, lens);
  Roam roam(body.ground, {.triangles = 10000});
  roam.update(eye);
  for (const Ground* ground : {&edited, &body.ground}) {
    roam.follow(*ground);
    roam.update(eye);
    const WeldedMesh mesh = weld(ground->shape(), roam.selection());
    for (std::size_t k = 0; k < mesh.positions.size(); k += 10) {
      const Location place = ground->shape().locate(mesh.positions[k]);
      ASSERT_NEAR(place.height, ground->height(place.site), 0.05);
    }
  }
}

TEST(Bintree, AUniformMeshHasTheExactGroundTimesItsExaggeration) {
  for (const std::string_view name : {"moon", "flat"}) {
    const Ground ground = preset_body(name).ground;
    const BintreeMesh mesh = uniform_mesh(ground, 7, 3.0);
    EXPECT_EQ(mesh.shown, (ground.shape().flat() ? 4U : 8U) << 7);
    expect_closed(ground.shape(), mesh);
    for (std::size_t triangle = 0; triangle < mesh.shown; ++triangle) {
      const auto [a, b, c] = corners_of(mesh, triangle);
      const Location place = ground.shape().locate(a);
      ASSERT_NEAR(place.height, 3.0 * ground.height(place.site), 1e-3);
      ASSERT_GT(glm::dot(glm::cross(b - a, c - a), ground.shape().up(place.site)), 0.0);
    }
  }
}

TEST(Bintree, NumbersPastTheirLimitsAreRefused) {
  const Ground ground = preset_body("moon").ground;
  EXPECT_THAT(error_of([&] { Roam(ground, {.triangles = 7}); }), AllOf(HasSubstr("budget"), HasSubstr("8")));
  EXPECT_THAT(error_of([&] { uniform_mesh(ground, 21); }), AllOf(HasSubstr("would not fit"), HasSubstr("20")));
  EXPECT_THAT(error_of([&] { uniform_mesh(ground, 2, 1000); }), HasSubstr("center"));
}

}  // namespace
}  // namespace stillpoint::engine::test
