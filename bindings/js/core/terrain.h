#pragma once

#include "ground/viewpoint.h"
#include "jobs.h"

namespace stillpoint::js {

/// What a JavaScript `Ground` holds. Unlike a C++ `Ground` it changes with each edit, and its views follow it.
/// JavaScript frees those first.
struct Terrain {
  Terrain(const Ground& opened, std::vector<engine::Viewpoint> places)
      : ground(opened),
        viewpoints(std::move(places)),
        jobs(GroundState::of(opened)->drawn),
        worker_ground(GroundState::of(opened)->drawn) {}

  Ground ground;
  std::vector<engine::Viewpoint> viewpoints;
  std::vector<std::string> body_names;  ///< Those of all the world's bodies.
  JobQueue jobs;
  engine::Ground worker_ground;  ///< In a worker, this has the edits of the latest job.
};

}  // namespace stillpoint::js
