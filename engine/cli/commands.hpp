#pragma once

#include <array>

#include "common/command.hpp"

namespace graze::cli {

// Each is defined in the file of its name.
void define_info(Command& command);
void define_collide(Command& command);
void define_distance(Command& command);
void define_compare(Command& command);
void define_query(Command& command);
void define_clash(Command& command);
void define_simulate(Command& command);
void define_robot(Command& command);
void define_robot_info(Command& command);
void define_robot_check(Command& command);
void define_robot_path(Command& command);
void define_robot_pairs(Command& command);

inline constexpr std::array all_commands{
    CommandDefinition{"info", "Show what a mesh file holds", define_info},
    CommandDefinition{"collide", "Find whether two meshes meet, and where", define_collide},
    CommandDefinition{"distance", "Measure the gap or the depth of two meshes", define_distance},
    CommandDefinition{"compare", "Measure OBB trees against AABB trees on two meshes",
                      define_compare},
    CommandDefinition{"query", "Answer a batch of queries on any shapes", define_query},
    CommandDefinition{"clash", "Check an assembly for parts that clash", define_clash},
    CommandDefinition{"simulate", "Step a scene of rigid bodies", define_simulate},
    CommandDefinition{"robot", "Check a robot's configurations and paths", define_robot},
    CommandDefinition{"info", "Show a robot's joints, links and pairs", define_robot_info, "robot"},
    CommandDefinition{"check", "Find which configurations are free", define_robot_check, "robot"},
    CommandDefinition{"path", "Prove a path free, or find where it is blocked", define_robot_path,
                      "robot"},
    CommandDefinition{"pairs", "Write an SRDF of the pairs that need no check", define_robot_pairs,
                      "robot"},
};

}  // namespace graze::cli
