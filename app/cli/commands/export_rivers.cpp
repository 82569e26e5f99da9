#include "cli/commands/export_rivers.h"

#include <iostream>

#include <fmt/ostream.h>

#include "cli/options/output.h"
#include "cli/options/region.h"
#include "formats/exports/geojson.h"
#include "formats/files/output_file.h"
#include "ground/layers/program.h"

namespace stillpoint::engine::app {
namespace {

struct RiversExport : Command {
  using Command::Command;

  WorldOptions source{*this};
  Text output{parser.required(), "-o,--output", "FILE.geojson", "The rivers, as lines that run downstream"};
  RegionOptions region{parser};
  Option<double> min_catchment{parser, "--min-catchment", "M2", number(0.0, 0.0, 1e18),
                               "Leave out rivers that drain fewer square meters, such as 1e9 for 1,000 km²"};
  Flag force{parser, "--force", "Overwrite the output"};

  void run() const {
    check_output("-o", output.file(), {".geojson", ".json"});
    check_new(*output, force);
    const World world = source.open();
    const Ground& ground = ground_of(world);
    if (!ground.program().drainage)
      throw Error(R"(this body has no rivers: give it a layer with kind = "drainage", or use the preset terra)");
    const std::vector<RiverLine> rivers =
        rivers_in(ground, region.resolve(ground.shape()), min_catchment.value_or(0.0));
    OutputFile file(output.file());
    const std::size_t count = write_geojson(ground.shape(), rivers, file.stream());
    file.commit();
    fmt::print(std::cout, "{}: {} {}\n", *output, count, count == 1 ? "reach" : "reaches");
  }
};

}  // namespace

void add_rivers_export(const Parser& group) {
  group.add_command<RiversExport>("rivers", "Lines along the rivers, with their levels, widths and catchments",
                                  "terra --center 44.15,-136.05 --extent 20000 -o rivers.geojson");
}

}  // namespace stillpoint::engine::app
