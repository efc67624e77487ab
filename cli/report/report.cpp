#include "cli/report/report.hpp"

#include "cli/profile/partial_file.hpp"
#include "cli/report/own_files.hpp"
#include "cli/report/sections.hpp"
#include "cli/report/shares.hpp"
#include "rtl-sim/platform/words.hpp"

namespace weir::cli {
namespace {

namespace fs = std::filesystem;
using report::Results;

struct Options {
  fs::path folder, page, chart;
  std::vector<fs::path> others;
  bool json = false, overwrite = false;
};

void check_free(const fs::path& file, bool overwrite) {
  const fs::file_status status = fs::symlink_status(file);
  if (!exists(status)) return;
  if (!is_regular_file(status)) refuse("'{}' is not an ordinary file; name another", file.string());
  if (!overwrite && fs::file_size(file) > 0 && !report::is_own(file))
    refuse("'{}' was not written by weir report; name another file, or add --overwrite", file.string());
}

void keep(const fs::path& file, const std::string& text) {
  profile::PartialFile partial(file);
  partial.write(text);
  partial.keep();
  fmt::print(stderr, "weir: wrote {}\n", file.string());
}

std::string chart_of(const std::vector<Results>& all) {
  for (const Results& results : all) {
    const std::string name = results.folder;
    if (results.kind != report::Kind::compare && results.kind != report::Kind::run)
      refuse("--chart: '{}' is not a folder of weir compare or weir run", name);
    if (results.exit_status != 0) refuse("--chart: '{}' ended early", name);
    for (const report::Run& run : results.runs) {
      if (!run.profile) refuse("--chart: {}", run.why_no_profile);
    }
  }
  return fmt::format("{}\n{}", report::signature, svg(report::split_chart(all)));
}

int write_report(Options options) {
  if (!options.others.empty() && options.chart.empty()) refuse("--with needs --chart");
  std::vector<Results> all{report::read_results(options.folder)};
  for (const fs::path& other : options.others) all.push_back(report::read_results(other));
  if (options.page.empty() && options.chart.empty()) options.page = options.folder / report::page_file;
  if (options.page == options.chart) refuse("--out and --chart name the same file");
  for (const fs::path& file : {options.page, options.chart}) {
    if (file.empty()) continue;
    check_free(file, options.overwrite);
    check_free(file.string() + ".partial", options.overwrite);
  }

  std::vector<report::Page> pages;
  std::string text;
  for (const Results& results : all) {
    pages.push_back(page_of(results));
    text += (text.empty() ? "" : "\n") + as_text(pages.back());
  }
  const std::string chart = options.chart.empty() ? "" : chart_of(all);
  fmt::print("{}", options.json ? as_json(pages) : text);
  std::fflush(stdout);
  if (!options.chart.empty()) keep(options.chart, chart);
  if (!options.page.empty()) keep(options.page, as_html(pages.front()));
  return 0;
}

fs::path named(const std::string& text) {
  if (text.empty()) refuse("the name is empty");
  return text;
}

}  // namespace

Action declare_report(Command& command) {
  const auto options = std::make_shared<Options>();
  command.option("folder", "DIR", "The --out of weir compare, run, bench, traffic or sweep",
                 [options](const auto& text) { options->folder = named(text); });
  command.require("folder");
  command.option("--out", "FILE", "The page (default: DIR/report.html, or none with --chart)",
                 [options](const auto& text) { options->page = named(text); });
  command.option("--chart", "FILE", "Writes the chart of where the time goes, as SVG",
                 [options](const auto& text) { options->chart = named(text); });
  command.option(
      "--with", "DIR", "Adds another program to that chart; may be repeated",
      [options](const auto& text) { options->others.push_back(named(text)); }, Command::Repeats::in_order);
  command.flag("--json", "Prints the verdict as JSON", options->json);
  command.flag("--overwrite", "Replaces a file that weir report did not write", options->overwrite);
  command.footer("Example:\n  weir compare -n 64 --out results ./app\n  weir report results");
  return [options] { return write_report(*options); };
}

}  // namespace weir::cli
