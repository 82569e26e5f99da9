#include "net/server/http/model_uploads.h"

#include "net/transport/crypto.h"

namespace stillpoint::engine::server {
namespace {

// Each token has its own limit, so that one account's stalled uploads cannot block another's.
constexpr long max_player_uploads = 4;
constexpr long max_admin_uploads = 16;

}  // namespace

net::Service::Admission ModelUploads::admit(const Account& account) {
  std::shared_ptr<int>& ticket = upload_tickets_[account.name];
  if (!ticket) ticket = std::make_shared<int>();
  const long most = account.admin ? max_admin_uploads : max_player_uploads;
  if (ticket.use_count() > most)
    throw HttpError(429, fmt::format("you have {} uploads under way: wait for one of them to end", most));
  // The temporary folder may be in memory, so a standalone server spools beside its saved world.
  const std::filesystem::path folder = settings_.storage ? std::filesystem::temp_directory_path()
                                                         : std::filesystem::path(settings_.database).parent_path();
  return {
      .max_body = account.admin ? max_model_bytes : std::min<std::uint64_t>(rules_.max_model_bytes, max_model_bytes),
      .ticket = ticket,
      .spool = std::make_shared<net::SpoolFile>(folder)};
}

void ModelUploads::add(const Call& call) {
  uploads_.push_back(call);
  if (uploads_.size() == 1) process_next();
}

void ModelUploads::process_next() {
  Call call = uploads_.front();
  call.reply = [this](net::Response response) {
    uploads_.front().reply(std::move(response));
    uploads_.pop_front();
    if (!uploads_.empty()) process_next();
  };
  const auto check = [call] {
    const auto packed = std::make_shared<protocol::PackedModel>(
        protocol::pack_model("upload.glb", [&](const std::filesystem::path& path) {
          if (path == "upload.glb") return call.request.spool->read();
          throw Error("it names another file: upload a .glb that holds all of it");
        }));
    return [call, packed, hash = net::sha256(packed->bytes)] {
      call.authority.add_model(call.account, hash, *packed,
                               call.reply_when_durable([hash, warning = packed->warning](const Outcome& /*outcome*/) {
                                 return created("/api/v1/models/", hash,
                                                warning ? Json{{"warning", *warning}} : Json::object());
                               }));
    };
  };
  try {
    worker_.run(call.account, call.reply, check);
  } catch (const HttpError& error) {
    call.reply(error_response(call.authority.telemetry, call.request, error));
  }
}

}  // namespace stillpoint::engine::server
