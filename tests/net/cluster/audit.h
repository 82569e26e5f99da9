#pragma once

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "net/cluster/archive.h"
#include "net/cluster/regions.h"
#include "support/clustered.h"
#include "support/worlds.h"

namespace stillpoint::engine::test {

using Json = nlohmann::json;

/// A smooth planet, with its start on a corner of the cube, where three regions meet.
inline constexpr const char* corner_world = R"(format = 1
[[body]]
radius = 1000000
[[viewpoint]]
name = "corner"
at = [35.26439, 45, 0]
[[object]]
name = "seed"
at = [0, 0, 1]
)";
inline constexpr double degrees_a_meter = 1 / 17453.293;

inline std::string post(const std::string& url, const std::string& what, const Json& json) {
  const Reply reply = http(url, "POST /api/v1/" + what, json.dump());
  EXPECT_EQ(reply.status, 201) << reply.body;
  return Json::parse(reply.body).value("id", "");
}

inline Json get(const std::string& url, const std::string& what) {
  return Json::parse(http(url, "GET /api/v1/" + what).body);
}

inline std::multiset<std::string> names_on(const std::string& url) {
  std::multiset<std::string> names;
  for (std::string after;;) {
    const Json page = get(url, "objects?limit=1000" + after);
    for (const Json& object : page["objects"]) names.insert(object.value("name", ""));
    if (page["next"].is_null()) return names;
    after = "&after=" + page["next"].get<std::string>();
  }
}

/// Reads the whole log and checks two rules: each record belongs to its region's current term, and it writes only
/// objects that the log has left in that region.
struct Audit {
  explicit Audit(const Clustered& clustered) {
    const cluster::Bus bus({clustered.nats});
    const cluster::Streams streams(bus, false);
    cluster::Archive(streams).read([&](const wire::Record& record, std::uint64_t sequence) {
      const auto region = cluster::Area::named(record.region());
      if (region) {
        EXPECT_EQ(regions.holder(*region).term, record.term()) << sequence;
      }
      for (const wire::Row& row : record.rows()) {
        if (cluster::table_of(row) == store::Table::facts) regions.apply(row.key(), row.value());
        if (cluster::table_of(row) == store::Table::objects) take(row, region.value());
      }
    });
  }

  void take(const wire::Row& row, const cluster::Area& region) {
    const auto known = homes.find(row.key());
    if (known != homes.end()) {
      EXPECT_EQ(regions.region_containing(known->second).name(), region.name()) << row.key();
    }
    wire::Thing thing;
    if (!row.has_value() || !thing.ParseFromString(row.value())) return;
    const cluster::Area home = thing.has_home() ? cluster::Area::from_bits(world, thing.home()).value()
                                                : cluster::Area::at(world, protocol::decode(thing));
    if (known != homes.end() && !region.holds(home)) {
      ++handovers[thing.name()];
      between_nodes += regions.holder(region).node != regions.holder(regions.region_containing(home)).node ? 1 : 0;
    }
    homes[row.key()] = home;
  }

  World world = world_from(corner_world);
  cluster::Regions regions{world};
  std::map<std::string, cluster::Area> homes;
  std::map<std::string, int> handovers;  ///< By the object's name.
  int between_nodes = 0;
};

}  // namespace stillpoint::engine::test
