#pragma once

// Everything in the target graze::graze.

#include "graze/aabb.hpp"
#include "graze/aabb_tree.hpp"
#include "graze/ball.hpp"
#include "graze/collision.hpp"
#include "graze/contacts.hpp"
#include "graze/distance.hpp"
#include "graze/error.hpp"
#include "graze/mass.hpp"
#include "graze/mesh.hpp"
#include "graze/model.hpp"
#include "graze/obb.hpp"
#include "graze/pose.hpp"
#include "graze/probe.hpp"
#include "graze/query.hpp"
#include "graze/scene.hpp"
#include "graze/shape.hpp"
#include "graze/shapes.hpp"
#include "graze/study.hpp"
#include "graze/version.hpp"
#include "graze/world.hpp"
