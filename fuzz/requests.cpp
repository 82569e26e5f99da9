// Fuzzes the server's HTTP routes. An input is a series of requests, separated by zero bytes. Each has a line with its
// method and target, header lines, an empty line and a body. Each must get exactly one reply, with a status below 500.

#include "harness.h"
#include "net/server/commands/json_entries.h"

namespace stillpoint::engine::fuzz {
namespace {

std::string_view take_until(std::string_view& text, char mark) {
  const std::string_view first = text.substr(0, text.find(mark));
  text.remove_prefix(std::min(first.size() + 1, text.size()));
  return first;
}

net::Request request_in(std::string_view text) {
  std::string_view line = take_until(text, '\n');
  net::Request request{.method = std::string(take_until(line, ' ')), .headers = {{"host", "127.0.0.1:7420"}}};
  request.target = line;
  while (!(line = take_until(text, '\n')).empty()) {
    const std::string name(take_until(line, ':'));
    request.headers[name] = line;
  }
  request.body = text;
  return request;
}

void check(const net::Response& response) {
  require(response.status >= 200 && response.status < 500);
  require(response.status < 400 || server::Json::parse(response.body).contains("error"));
  for (const auto& [name, value] : response.headers) require(value.find_first_of("\r\n") == std::string::npos);
}

}  // namespace

std::vector<std::string> seeds() {
  const std::string known = " /api/v1/objects/" + text_of(Harness::known);
  const std::string list = std::string(1, '\0') + "GET /api/v1/objects?near=10%2C20&radius=900&limit=1&body=home";
  const std::string edits = std::string(1, '\0') + "GET /api/v1/edits?after=0" + '\0' +
                            "GET /api/v1/height?lat=10&lon=20" + '\0' + "DELETE /api/v1/edits/10000001";
  return {
      "GET /healthz\norigin:http://127.0.0.1:7420\nhost:127.0.0.1:7420",
      "HEAD /metrics\ncookie:a=b; stillpoint_7420=c",
      "POST /login\nauthorization:Bearer sp_0",
      "OPTIONS /api/v1/objects",
      "GET /ws\nupgrade:websocket",
      "GET /map/map.js",
      "GET /map/tiles/1/3/2/1.png?ground=a",
      "GET /api/v1/world",
      "GET /api/v1/players",
      "GET /api/v1/models?limit=1",
      "DELETE /api/v1/models/" + std::string(64, 'a'),
      "GET /api/v1/objects?after=0000000000000000" + text_of(Harness::known),
      "DELETE" + known + list,
      "POST /api/v1/objects\n\n"
      R"({"name":"a","at":[10,20,3],"above":"datum","size":[1,2,3],"mass":2,"velocity":[1,0,0],"angular_velocity":[0,0,9],"color":"#102030","data":"b"})" +
          list,
      "POST /api/v1/objects\n\n"
      R"({"body":"plain","position":[1,2,3],"motion":"walker","height":2,"max_slope":30,"heading":9,"pitch":1,"roll":2})" +
          list,
      "PATCH" + known +
          "\n\n"
          R"({"shape":"capsule","radius":0.2,"mass":1,"friction":0.1,"name":null})" +
          list,
      "POST /api/v1/edits\n\n"
      R"({"kind":"flatten","at":[10,20],"radius":5,"falloff":2,"height":3,"surface":"sand"})" +
          edits,
      "POST /api/v1/edits\n\n"
      R"({"body":"plain","path":[[10,20],[90,20,5]],"width":4,"color":"#aabbcc"})" +
          edits,
      "POST /api/v1/edits\n\n"
      R"({"kind":"brush","at":[10,20],"radius":2,"falloff":1,"amount":-0.5,"smooth":0.5,"surface":"soil"})" +
          edits,
      "POST /api/v1/edits\n\n"
      R"({"kind":"clearing","at":[10,20],"radius":9})" +
          edits,
      "POST /api/v1/batch\n\n"
      R"({"changes":[{"add":{"at":[10,20,1],"mass":9,"part":[{"size":[1,2,3]},{"position":[0,0,2],"radius":0.5}],)"
      R"("wheel":[{"position":[1,0,-1],"radius":0.4}],"light":[{"range":9}]}},{"remove":")" +
          text_of(Harness::known) + "\"}]}" + list,
      "POST /api/v1/objects\n\n"
      R"({"position":[0,0,1],"points":[[0,0,0],[1,0,0],[0,2,0],[0,0,1]],"parent":")" +
          text_of(Harness::known) + "\"}" + list,
      ("POST /api/v1/models\n\n"
       R"({"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],"nodes":[{"mesh":0,"scale":[1,2,3]}],)"
       R"("meshes":[{"primitives":[{"attributes":{"POSITION":0},"mode":4}]}],"accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3"}],)"
       R"("bufferViews":[{"buffer":0,"byteLength":36}],"buffers":[{"byteLength":36,"uri":"data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}]})")};
}

}  // namespace stillpoint::engine::fuzz

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace stillpoint::engine;
  using namespace stillpoint::engine::fuzz;
  Harness& own = harness();
  std::string_view rest(reinterpret_cast<const char*>(data), size);
  for (int count = 0; !rest.empty() && count < 8; ++count) {
    net::Request request = request_in(take_until(rest, '\0'));
    const net::Service::Admission admission = own.router.admit(request);
    if (admission.rejection) check(*admission.rejection);
    if (admission.rejection || admission.upgrade) continue;
    request.spool = admission.spool;
    if (request.spool) require(request.spool->append(std::exchange(request.body, {})));
    int replies = 0;
    own.router.answer(request, [&](const net::Response& response) {
      check(response);
      ++replies;
    });
    while (replies == 0) own.loop.run_one(net::Clock::now() + std::chrono::seconds(1));
    own.tick();
    require(replies == 1);
  }
  return 0;
}
