#pragma once

#include <memory>

#include "distance/cases.hpp"
#include "harness/fcl_family.hpp"

namespace graze::bench {

template <class Api, class BvhModel>
std::shared_ptr<BvhModel> peer_mesh(const StoredMesh& mesh) {
  using Family = FclFamily<Api, BvhModel>;
  return Family::build(Family::input(mesh));
}

/// `Api` is as for `FclFamily`, and `Library` as for convex/cases.hpp.
template <class Api, class Library, class BvhModel>
using PeerMesh = MeshContender<Library, peer_mesh<Api, BvhModel>>;

/// `make_request` gives the request for a first contact.
template <class Api, class Solid, auto make_request>
struct PeerCollider {
  bool operator()(const typename Api::Placement& pose_a, const typename Api::Placement& pose_b) {
    outcome.clear();
    Api::collide(a.get(), pose_a, b.get(), pose_b, request, outcome);
    return outcome.isCollision();
  }

  Solid a, b;
  typename Api::Request request = make_request();
  typename Api::Outcome outcome{};
};

}  // namespace graze::bench
