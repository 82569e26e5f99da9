// A `Scenery`, as a host sees it. tests/js draws its frames in a browser.

#include <cstring>
#include <map>
#include <regex>
#include <set>

#include <stillpoint/scenery.h>

#include "support/errors.h"
#include "support/shell.h"

namespace stillpoint {
namespace {

using engine::test::error_of;
using testing::HasSubstr;

constexpr std::array all_programs{ShaderProgram::terrain, ShaderProgram::scatter, ShaderProgram::sky};

/// Keeps a scenery's textures in memory, as a GPU would.
struct MemoryHost {
  struct Texture {
    TextureInfo info;
    std::vector<std::byte> bytes;

    [[nodiscard]] std::size_t texel_bytes() const {
      return std::array{1, 4, 4, 2, 8, 16}.at(static_cast<int>(info.format));
    }
    [[nodiscard]] std::size_t offset(int x, int y, int z) const {
      return ((static_cast<std::size_t>(z) * info.height + y) * info.width + x) * texel_bytes();
    }
  };
  std::map<std::string, Texture> textures;

  void apply(const SceneryFrame& frame) {
    for (const TextureInfo& info : frame.textures) {
      Texture& texture = textures[info.name] = {info, {}};
      texture.bytes.resize(texture.offset(0, 0, info.depth));
    }
    for (const TextureUpload& box : frame.uploads) {
      Texture& texture = textures.at(box.name);
      const std::size_t row = box.width * texture.texel_bytes();
      ASSERT_EQ(box.texels.size(), row * box.height * box.depth) << box.name;
      ASSERT_TRUE(box.x + box.width <= texture.info.width && box.y + box.height <= texture.info.height &&
                  box.z + box.depth <= texture.info.depth);
      for (int k = 0; k < box.height * box.depth; ++k)
        std::memcpy(&texture.bytes[texture.offset(box.x, box.y + k % box.height, box.z + k / box.height)],
                    &box.texels[k * row], row);
    }
  }

  /// Returns the middle texel of a slot of an atlas.
  template <class Texel>
  [[nodiscard]] Texel middle_of(const std::string& name, float slot) const {
    const Texture& atlas = textures.at(name);
    const int side = atlas.info.width / 8;
    const auto number = static_cast<int>(slot);
    Texel texel{};
    std::memcpy(
        &texel,
        &atlas.bytes.at(atlas.offset(number % 8 * side + side / 2, number / 8 % 8 * side + side / 2, number / 64)),
        sizeof texel);
    return texel;
  }

  /// Decodes the middle vertex of a patch, as terrain_vertex.glsl does.
  [[nodiscard]] Position middle_vertex(float slot, double unit) const {
    const auto bits = middle_of<std::array<std::uint32_t, 4>>("patch_vertices", slot);
    const auto along = [&](int axis) {
      const auto top = static_cast<std::int32_t>(bits[3] << (22 - 10 * axis)) >> 22;
      return (top * (std::int64_t{1} << 32) + bits.at(axis)) * std::llround(unit * 65536);
    };
    return {along(0), along(1), along(2)};
  }
};

const SceneryDraw& terrain_of(const SceneryFrame& frame) {
  return *std::ranges::find(frame.draws, ShaderProgram::terrain, &SceneryDraw::program);
}

float uniform_of(const SceneryFrame& frame, std::string_view name) {
  return std::ranges::find_if(frame.uniforms, [&](const Uniform& uniform) { return uniform.name == name; })
      ->values.at(0);
}

Camera small_camera(const Ground& ground, const Coordinates& where, double altitude, double heading = 0) {
  const Motion eye = ground.motion(where, altitude, {heading, -10});
  return {eye.position, eye.rotation, 60, 320, 180};
}

/// Returns the largest distance from the middle vertex of a drawn patch to the ground.
double worst_vertex(const Ground& ground, const MemoryHost& host, const SceneryFrame& frame) {
  const std::vector<float>& instances = terrain_of(frame).instances;
  double worst = 0;
  for (std::size_t k = 0; k < instances.size(); k += 20) {
    const Location at = ground.locate(host.middle_vertex(instances[k], uniform_of(frame, "vertex_unit")));
    worst = std::max(worst, std::abs(at.height - ground.height(at.where)));
  }
  return worst;
}

TEST(Scenery, TheAtlasesHoldWhatAViewHasAfterSlotsHaveBeenReused) {
  const Ground ground = Ground::open("earthlike");
  const ViewOptions options{.morph_seconds = 0, .memory_budget = 64 << 20};
  Scenery scenery(ground, {.morph_seconds = 0, .scatter_range = 0, .memory_budget = options.memory_budget});
  View view(ground, options);
  MemoryHost host;
  std::size_t uploaded = 0;
  for (int stop = 0; stop < 6; ++stop) {
    const Camera camera = small_camera(ground, {42.5, -60.7 + 0.4 * stop}, stop == 0 ? 1e7 : 300, 70.0 * stop);
    const SceneryFrame& frame = scenery.settle(camera, {});
    host.apply(frame);
    uploaded += std::ranges::count_if(frame.uploads,
                                      [](const TextureUpload& box) { return box.name == std::string("patch_colors"); });
    EXPECT_LT(worst_vertex(ground, host, frame), 1e-3);
    const std::vector<PatchDraw>& draws = view.settle(camera).draws;
    const std::vector<float>& instances = terrain_of(frame).instances;
    ASSERT_EQ(instances.size(), 20 * draws.size());
    for (std::size_t k = 0; k < draws.size(); ++k) {
      const std::vector<std::uint8_t> color = view.tile(draws[k].tile.tile).color;
      const auto texel = host.middle_of<std::array<std::uint8_t, 4>>("patch_colors", instances[20 * k + 11]);
      ASSERT_TRUE(std::equal(texel.begin(), texel.end(), &color[4 * (color.size() / 8)]))
          << "patch " << k << " of stop " << stop;
      ASSERT_EQ(instances[20 * k + 1], draws[k].stitch);
    }
  }
  EXPECT_GT(uploaded, 64U * host.textures.at("patch_colors").info.depth) << "no slot was used twice";
}

TEST(Scenery, DrawsTheLargestBodyAndAPlane) {
  for (const std::string size : {"radius = 1e8", "size = 1e8", "radius = 100"}) {
    const Ground ground =
        Ground::from_memory("format = 1\n[[body]]\n" + size + "\nlayer = [{ wavelength = 50, amplitude = 2 }]");
    Scenery scenery(ground);
    const SceneryFrame& frame = scenery.settle(
        small_camera(ground, size[0] == 's' ? Coordinates{-4.9e7, 4.9e7} : Coordinates{-35, -135}, 2), {});
    MemoryHost host;
    host.apply(frame);
    EXPECT_LT(worst_vertex(ground, host, frame), 1e-3) << size;
  }
}

TEST(Scenery, SuppliesEveryInputOfTheShadersInAFewDraws) {
  const Ground ground = Ground::open("earthlike");
  Scenery scenery(ground);
  const Camera camera = small_camera(ground, {42.56601, -60.49091}, 2);
  const SkyState noon{ground.rotation({42.56601, -60.49091}) * Vec3{0, 0, 1}};
  const SceneryFrame& frame = scenery.settle(camera, noon);
  std::set<std::string> supplied{"point_lights", "point_light_count"};  // With a count of zero, these draw nothing.
  for (const Uniform& uniform : frame.uniforms) supplied.insert(uniform.name);
  for (const TextureInfo& texture : frame.textures) supplied.insert(texture.name);
  const std::regex declaration(R"(uniform (?:highp )?\w+ (\w+)[;\[])");
  for (const ShaderProgram program : all_programs) {
    const std::string both =
        reference_shader(program, ShaderStage::vertex) + reference_shader(program, ShaderStage::fragment);
    for (std::sregex_iterator match(both.begin(), both.end(), declaration); match != std::sregex_iterator(); ++match)
      EXPECT_TRUE(supplied.contains((*match)[1])) << (*match)[1];
    EXPECT_GE(std::ranges::count(frame.draws, program, &SceneryDraw::program), 1);
  }
  EXPECT_EQ(std::ranges::count(frame.draws, ShaderProgram::terrain, &SceneryDraw::program), 1);
  for (const SceneryDraw& draw : frame.draws) {
    const SceneryMesh mesh = scenery_mesh(draw.mesh);
    EXPECT_EQ(std::ranges::max(mesh.indices) + 1U, mesh.vertices.size() / 4 / mesh.attributes);
    EXPECT_EQ(std::ranges::count(frame.draws, draw.mesh, &SceneryDraw::mesh), 1);
  }
  EXPECT_TRUE(frame.settled);
  EXPECT_GT(frame.sunlight[0], frame.sunlight[2]);
  EXPECT_GT(frame.skylight[2], frame.skylight[0]);

  const std::size_t textures = frame.textures.size();
  const SceneryFrame& still = scenery.update(camera, noon, 0.02);
  EXPECT_TRUE(still.textures.empty() && still.uploads.empty());
  scenery.reset_textures();
  const SceneryFrame& restored = scenery.update(camera, noon, 0.02);
  EXPECT_EQ(restored.textures.size(), textures);
  MemoryHost host;
  host.apply(restored);
  EXPECT_LT(worst_vertex(ground, host, restored), 1e-3);
  const Float3 at_midnight = scenery.update(camera, {{-noon.sun.x, -noon.sun.y, -noon.sun.z}}, 0.02).skylight;
  EXPECT_GT(at_midnight[2], 0.03F) << "the ground has a faint light at night, and so must the host's objects";
}

TEST(Scenery, FollowsAnEditedGroundAndRefusesAnother) {
  const Ground ground = Ground::open("flat");
  const Ground edited = ground.with({.path = {{{0, 30}, ground.height({0, 30}) - 5}}, .radius = 10, .falloff = 5});
  Scenery scenery(ground);
  const Camera camera = small_camera(ground, {0, 0}, 5);
  MemoryHost host;
  const SceneryFrame& before = scenery.settle(camera, {});
  host.apply(before);
  EXPECT_GT(worst_vertex(edited, host, before), 1);
  scenery.follow(edited);
  const SceneryFrame& after = scenery.settle(camera, {});
  host.apply(after);
  EXPECT_LT(worst_vertex(edited, host, after), 1e-3);
  EXPECT_THAT(error_of([&] { scenery.follow(Ground::open("flat")); }), HasSubstr("another terrain"));
  EXPECT_THAT(error_of([&] { scenery.update(camera, {{0, 0, 0}}, 0); }), HasSubstr("the sun's direction is (0, 0, 0)"));
  EXPECT_THAT(error_of([&] { scenery.update({.position = Position{} + Vec3{2e11, 0, 0}}, {}, 0); }),
              HasSubstr("position"));
  EXPECT_THAT(error_of([] { scenery_mesh(999); }), HasSubstr("the mesh"));
}

TEST(Scenery, TheShadersTintTheVerticesThatTheModelsDo) {
  const std::string shader = reference_shader(ShaderProgram::scatter, ShaderStage::vertex);
  const std::string_view name = "cactus_layer = ";
  const float last_tinted = std::stof(shader.substr(shader.find(name) + name.size()));
  EXPECT_THAT(shader, HasSubstr("vertex0.w > cactus_layer ? vec3(1.0)"));
  std::set<std::vector<bool>> of_meshes;
  for (int number = 0; scenery_mesh(number).attributes == 3; ++number) {
    const std::vector<float> vertices = scenery_mesh(number).vertices;
    std::vector<bool> tinted;
    for (std::size_t k = 3; k < vertices.size(); k += 12) tinted.push_back(vertices[k] <= last_tinted);
    of_meshes.insert(tinted);
  }
  const View view(Ground::open("flat"));
  for (int kind = 0; kind < static_cast<int>(ScatterKind::model); ++kind) {
    std::vector<bool> tinted;
    for (const ModelPart& part : view.scatter_mesh(static_cast<ScatterKind>(kind), 0, 0))
      tinted.insert(tinted.end(), part.uvs.size() / 2, part.tinted);
    EXPECT_TRUE(of_meshes.contains(tinted)) << kind;
  }
}

struct ReferenceShaders : engine::test::ShellTest {};

TEST_F(ReferenceShaders, LinkAsDesktopAndAsEmbeddedGlsl) {
  for (const std::string prelude :
       {"#version 330 core\n",
        "#version 300 es\nprecision highp float; precision highp int;\n"
        "precision highp sampler2D; precision highp sampler2DArray; precision highp sampler3D;\n"}) {
    for (const ShaderProgram program : all_programs) {
      folder.write("a.vert", prelude + reference_shader(program, ShaderStage::vertex) +
                                 "vec4 host_project(vec4 offset) { return offset; }");
      folder.write("a.frag", prelude + reference_shader(program, ShaderStage::fragment) +
                                 "out vec4 pixel; float host_shadow() { return 1.0; }\n"
                                 "void host_write(vec3 color, float nearer) { pixel = vec4(color, nearer); }");
      EXPECT_EQ(shell("glslangValidator -l a.vert a.frag"), 0) << out;
    }
  }
}

}  // namespace
}  // namespace stillpoint
