#include "net/server/http/routes.h"

namespace stillpoint::engine::server {
namespace {

void list_models(const Call& call) {
  const Query query(call.request.target, {"limit", "after"});
  const std::size_t limit = query.limit();
  const auto& all_models = call.authority.assets.models();
  Json models = Json::array();
  Json next;
  for (auto model = all_models.upper_bound(query.text("after").value_or("")); model != all_models.end(); ++model) {
    const auto& [hash, entry] = *model;
    if (!call.account.admin && entry.owner != call.account.name) continue;
    if (models.size() == limit) {
      next = models.back()["id"];
      break;
    }
    models.push_back({{"id", hash}, {"bytes", entry.bytes}});
    if (!entry.owner.empty()) models.back()["owner"] = entry.owner;
  }
  call.reply_json({{"models", models}, {"next", next}});
}

void remove_model(const Call& call) {
  call.authority.remove_model(call.account, call.rest, call.reply_when_durable(no_content));
}

}  // namespace

std::vector<Route> model_routes(ModelUploads& uploads) {
  return {{"GET", "/api/v1/models", list_models},
          {"POST", "/api/v1/models", [&uploads](const Call& call) { uploads.add(call); }},
          {"DELETE", "/api/v1/models/", remove_model}};
}

}  // namespace stillpoint::engine::server
