// The routes that upload, list and delete models.

#include "net/server/call.h"
#include "net/transport/crypto.h"

namespace stillpoint::engine::server {
namespace {

// The limit is each token's own, so that no one's stalled uploads can keep anyone else from uploading.
constexpr long max_player_uploads = 4;
constexpr long max_admin_uploads = 16;

}  // namespace

net::Service::Admission Routes::admit_upload(const Account& account) {
  std::shared_ptr<int>& ticket = upload_tickets_[account.name];
  if (!ticket) ticket = std::make_shared<int>();
  const long most = account.admin ? max_admin_uploads : max_player_uploads;
  if (ticket.use_count() > most)
    throw HttpError(429, fmt::format("you have {} uploads under way: wait for one of them to end", most));
  // The temporary folder may be in memory, so a lone server uses the disk of its saved world.
  const Settings& settings = authority_.settings;
  return {.max_body = account.admin ? max_model_bytes : AuthoritativeWorld::max_player_model_bytes,
          .ticket = ticket,
          .spool = std::make_shared<net::SpoolFile>(settings.storage ? std::filesystem::temp_directory_path()
                                                                     : settings.database.parent_path())};
}

void Routes::add_model(Call& call) {
  uploads_.push_back(std::make_shared<Call>(call));
  if (uploads_.size() == 1) check_next_upload();
}

void Routes::check_next_upload() {
  Call call = *uploads_.front();
  call.reply = [this](net::Response response) {
    uploads_.front()->reply(std::move(response));
    uploads_.pop_front();
    if (!uploads_.empty()) check_next_upload();
  };
  const auto check = [this, call] {
    const auto packed = std::make_shared<protocol::PackedModel>(
        protocol::pack_model("upload.glb", [&](const std::filesystem::path& path) {
          if (path == "upload.glb") return call.request.spool->read();
          throw Error("it names another file: upload a .glb that holds all of it");
        }));
    return [this, call, packed, hash = net::sha256(packed->bytes)] {
      authority_.add_model(call.account, hash, *packed,
                           call.once_saved([hash, warning = packed->warning](const Outcome& /*outcome*/) {
                             return created("/api/v1/models/", hash, warning);
                           }));
    };
  };
  try {
    aside(call, check);
  } catch (const HttpError& refusal) {
    call.reply(failed(call.request, refusal));
  }
}

// NOLINTNEXTLINE(readability-make-member-function-const): all handlers have one type.
void Routes::list_models(Call& call) {
  const Query query(call.request.target, {"limit", "after"});
  const std::size_t limit = query.limit();
  const auto& shelf = authority_.library.models();
  Json models = Json::array();
  Json next;
  for (auto model = shelf.upper_bound(query.text("after").value_or("")); model != shelf.end(); ++model) {
    const auto& [hash, entry] = *model;
    if (!call.account.admin && entry.owner != call.account.name) continue;
    if (models.size() == limit) {
      next = models.back()["id"];
      break;
    }
    models.push_back({{"id", hash}, {"bytes", entry.bytes}});
    if (!entry.owner.empty()) models.back()["owner"] = entry.owner;
  }
  call.give({{"models", models}, {"next", next}});
}

void Routes::remove_model(Call& call) { authority_.remove_model(call.account, call.rest, call.once_saved(no_content)); }

}  // namespace stillpoint::engine::server
