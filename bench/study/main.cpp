// Runs the experiments, and rewrites their tables and plots: bench_study DOCS FILTER

#include <tbb/task_arena.h>

#include <filesystem>
#include <iostream>
#include <stdexcept>

#include "graze/version.hpp"
#include "harness/markdown.hpp"
#include "harness/program.hpp"
#include "harness/records.hpp"
#include "study/experiments.hpp"

namespace graze::study {
namespace {

struct Experiment {
  std::string name;  // Of its block in the page, and of its plot.
  Figures (*run)();
};

void replace_block(const std::filesystem::path& path, const std::string& name,
                   const std::string& markdown) {
  std::string page = bench::read_file(path);
  const std::string opening = "<!-- measured: " + name + " -->\n";
  const std::size_t start = page.find(opening);
  const std::size_t end = page.find("<!-- end -->", start);
  if (end == std::string::npos) throw std::runtime_error(path.string() + " lacks " + opening);
  bench::write_file(path, page.replace(start, end - start, opening + '\n' + markdown + '\n'));
}

void update_docs(const std::filesystem::path& docs, const std::string& filter) {
  const std::filesystem::path page = docs / "benchmarks.md";
  bool has_run = false;
  for (const auto& [name, run] : {Experiment{"box-tightness", box_tightness},
                                  {"nested-spheres", sphere_gaps},
                                  {"piston", piston_clearances},
                                  {"operations", box_test_operations},
                                  {"tree-costs", tree_costs},
                                  {"query-costs", query_costs}}) {
    if (!bench::is_selected(filter, "study", name)) continue;
    const Figures figures = run();
    std::cout << "### " << name << "\n\n" << figures.markdown << '\n' << std::flush;
    replace_block(page, name, figures.markdown);
    if (!figures.svg.empty()) bench::write_file(docs / "images" / (name + ".svg"), figures.svg);
    has_run = true;
  }
  if (!has_run) throw std::runtime_error("no experiment matches " + filter);
  replace_block(page, "hardware",
                "These ran on one thread of " + bench::processor_name() + ", vector target " +
                    std::string(vector_target()) + ".\n");
}

}  // namespace
}  // namespace graze::study

int main(int argc, char** argv) {
  return graze::bench::exit_status_of([&] {
    if (argc != 3) throw std::runtime_error("expected DOCS FILTER");
    tbb::task_arena(1).execute([&] { graze::study::update_docs(argv[1], argv[2]); });
    return 0;
  });
}
