// What users stored, or compiled, with the first release. released/README.md says what each file is.

#include <nlohmann/json.hpp>

#include "app/cli/program.h"
#include "stillpoint/client.h"
#include "support/served.h"

namespace stillpoint::engine::test {
namespace {

using nlohmann::json;

struct Released : ProgramTest {
  Released() { std::filesystem::copy(STILLPOINT_RELEASED, folder.path()); }

  void expect_ground(const std::string& name, const std::string& hash) {
    ASSERT_EQ(shell("cut -d, -f1,2 " + name + ".csv >points.csv"), 0);
    ASSERT_EQ(run("height " + name + ".toml --points points.csv"), 0) << err;
    EXPECT_EQ(out, folder.read(name + ".csv"));
    ASSERT_EQ(run("info " + name + ".toml --json"), 0) << err;
    EXPECT_EQ(json::parse(out)["ground_hash"], hash);
  }
};

/// A later version may say more of each entry, but nothing else.
void expect_entries(const json& listed, const json& stored) {
  ASSERT_EQ(listed.size(), stored.size()) << listed;
  for (const json& entry : stored) {
    const auto found = std::ranges::find_if(listed, [&](const json& other) { return other["id"] == entry["id"]; });
    ASSERT_NE(found, listed.end()) << entry;
    for (const auto& [key, value] : entry.items())
      EXPECT_EQ(found->value(key, json()), value) << key << " of " << entry;
  }
}

TEST_F(Released, AWorldFileFromNewKeepsItsGround) { expect_ground("new", "75d55db4a75b4bce"); }

TEST_F(Released, AnElevationFileKeepsItsGround) { expect_ground("world", "de22f94e46478cf0"); }

TEST_F(Released, ASavedWorldOpensWholeAndStaysSo) {
  ASSERT_EQ(run("token list --db saved.db"), 0) << err;
  EXPECT_THAT(out, testing::AllOf(testing::ContainsRegex("ada.*admin"), testing::ContainsRegex("bob.*player")));
  ASSERT_EQ(run("token add eve --role admin --db saved.db"), 0) << err;
  const std::string token = out.substr(0, out.size() - 1);
  // The first start may migrate it, and the second reads what that wrote.
  for (int start = 0; start < 2; ++start) {
    Process server(folder, "'" STILLPOINT_PROGRAM "' serve world.toml --db saved.db --listen 127.0.0.1:0");
    const std::string url = server.url();
    const auto get = [&](const std::string& route) {
      return json::parse(http(url, "GET /api/v1/" + route, "", "Authorization: Bearer " + token + "\r\n").body);
    };
    for (const std::string list : {"objects", "edits"})
      expect_entries(get(list)[list], json::parse(folder.read(list + ".json"))[list]);
    EXPECT_EQ(get("height?lat=46.02&lon=8.003")["height"], 431.5);

    Client client(url, {.token = token});
    EXPECT_TRUE(eventually([&] {
      client.update(0.01);
      const auto model = client.model_file("c2dbeeb1ee4ce488547caa0455d9129538961d5972af8c482bb85e8bd4aeb719");
      return model && model->starts_with("glTF");
    }));
    EXPECT_EQ(server.end(SIGTERM), 0) << server.err();
  }
}

TEST_F(Released, TheCExampleRunsAsItWasCompiledAgainstItsOwnHeader) {
  ASSERT_EQ(shell("'" STILLPOINT_RELEASED_HEIGHTS "' earthlike"), 0) << err;
  EXPECT_EQ(out, folder.read("heights.txt"));
}

}  // namespace
}  // namespace stillpoint::engine::test
