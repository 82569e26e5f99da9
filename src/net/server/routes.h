#pragma once

#include <deque>

#include "base/thread_pool.h"
#include "net/server/access_control.h"
#include "net/server/lobby.h"

namespace stillpoint::engine::server {

/// The HTTP routes. docs/server.md lists them.
class Routes : public net::Service {
 public:
  Routes(AuthoritativeWorld& authority, Lobby& lobby, net::Loop& loop, const net::Address& own);

  Admission admit(const net::Request& request) override;
  void answer(net::Request request, const Reply& reply) override;
  net::Response transport_error_response(int status, std::string_view message) override;
  void add_peer(const std::shared_ptr<net::Peer>& peer) override;

 private:
  struct Call;
  struct Route {
    std::string_view method;
    std::string_view path;  ///< One that ends in a slash has more after it.
    void (Routes::*run)(Call&);
  };
  static std::span<const Route> routes();
  /// Throws for a path or a method that there is not.
  static const Route& route_of(const net::Request& request);
  /// With the headers that all have.
  static net::Response finished(net::Response response, std::string_view origin);
  [[nodiscard]] net::Response failed(const net::Request& request, const std::exception& error) const;
  void run(Call& call);
  /// Does slow work on another thread, and then what that gives on this one.
  void aside(const Call& call, std::function<std::function<void()>()> work);
  /// One whose URL is `dated` by the ground's version may be kept.
  void give_tile(const Call& call, const char* type, bool dated, std::function<std::string()> make);
  /// It changes with each edit, and each run.
  [[nodiscard]] std::string ground_version() const;
  /// The object whose id ends the path. Throws `NotFound` unless the caller may see it.
  [[nodiscard]] const Object& object_in(const Call& call) const;
  Admission admit_upload(const Account& account);
  void check_next_upload();

  void health(Call& call);
  void metrics(Call& call);
  void login(Call& call);
  void get_world(Call& call);
  void get_players(Call& call);
  void get_height(Call& call);
  void get_tile(Call& call);
  void get_terrain(Call& call);
  void list_objects(Call& call);
  void add_object(Call& call);
  void get_object(Call& call);
  void change_object(Call& call);
  void remove_object(Call& call);
  void list_edits(Call& call);
  void add_edit(Call& call);
  void undo_edit(Call& call);
  void list_models(Call& call);
  void add_model(Call& call);
  void remove_model(Call& call);

  AuthoritativeWorld& authority_;
  Lobby& lobby_;
  net::Loop& loop_;
  AccessControl gate_;
  std::string run_;  ///< Tells this run's tiles from an earlier one's.
  /// Uploads that have arrived whole. They wait on disk, and only the first is in memory until it has been saved.
  std::deque<std::shared_ptr<Call>> uploads_;
  // Each is counted by its copies.
  std::map<std::string, std::shared_ptr<int>> upload_tickets_;  ///< By the account's name.
  std::shared_ptr<int> tasks_ = std::make_shared<int>();
  ThreadPool workers_{1};
};

}  // namespace stillpoint::engine::server
