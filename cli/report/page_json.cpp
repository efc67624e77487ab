// A verdict for scripts.
#include <nlohmann/json.hpp>

#include "cli/machine.hpp"
#include "cli/report/page.hpp"

namespace weir::report {
namespace {

using cli::Json;

constexpr unsigned report_format = 1;

Json list_of(const std::vector<Finding>& findings) {
  Json list = Json::array();
  for (const Finding& each : findings)
    list.push_back({{"title", each.title}, {"text", each.text}, {"command", each.command}});
  return list;
}

Json object_of(const Page& page) {
  const Verdict& verdict = page.verdict;
  Json figures = Json::object(), intervals = Json::object();
  for (const Figure& figure : verdict.figures) {
    figures[figure.name] = figure.estimate.value;
    if (const auto& interval = figure.estimate.interval)
      intervals[figure.name] = {interval->low, interval->high};
  }
  return {{"format", report_format},
          {"kind", page.kind},
          {"title", page.title},
          {"outcome", name_of(verdict.outcome)},
          {"headline", verdict.headline},
          {"mode", verdict.mode},
          {"over", verdict.over},
          {"figures", figures},
          {"intervals", intervals},
          {"findings", list_of(verdict.findings)},
          {"cautions", list_of(verdict.cautions)}};
}

}  // namespace

std::string as_json(const std::vector<Page>& pages) {
  Json all = Json::array();
  for (const Page& page : pages) all.push_back(object_of(page));
  return cli::json_text(pages.size() == 1 ? all[0] : all);
}

}  // namespace weir::report
