#include "cli/report/page.hpp"

#include <fmt/core.h>

#include <array>
#include <sstream>
#include <utility>

#include "cli/plot/text.hpp"

#include "cli/report/own_files.hpp"

namespace weir::report {
namespace {

// Drawings are black on white, as a paper wants them. A filter darkens them and keeps their hues.
constexpr const char* style = R"(
:root { color-scheme: light dark; --paper: #fff; --ink: #1f2933; --grey: #56616c; --rule: #dde2e7;
  --panel: #f4f6f8; --link: #0067a3; --gain: #00805d; --loss: #c04a00; }
@media screen and (prefers-color-scheme: dark) {
  :root { --paper: #171717; --ink: #e4e7eb; --grey: #a3adb7; --rule: #363b41; --panel: #22262a;
    --link: #6cbcee; --gain: #3cc79f; --loss: #ff9552; }
  figure > div > svg, figure img { filter: invert(0.91) hue-rotate(180deg); }
}
* { box-sizing: border-box; }
body { max-width: 784px; margin: 0 auto; padding: 24px 16px 48px; background: var(--paper); color: var(--ink);
  font: 16px/1.5 system-ui, Helvetica, Arial, sans-serif; overflow-wrap: break-word; }
h1 { margin: 0; font-size: 1.5rem; line-height: 1.25; }
h2 { margin: 2.2em 0 0.5em; padding-bottom: 0.2em; border-bottom: 1px solid var(--rule); font-size: 1.3rem; }
h3 { margin: 1.5em 0 0.3em; font-size: 1.05rem; }
p { margin: 0.6em 0; }
a, summary { color: var(--link); }
summary { margin: 0.5em 0; cursor: pointer; font-size: 0.9rem; }
nav { display: flex; flex-wrap: wrap; gap: 0.2em 1.2em; margin-top: 1.2em; font-size: 0.9rem; }
pre { margin: 0.4em 0 0.8em; padding: 0.4em 0.7em; border: 1px solid var(--rule); border-radius: 4px;
  font-size: 0.85rem; white-space: pre-wrap; overflow-wrap: anywhere; }
.point p { white-space: pre-line; }
.note, figcaption, .cautions { color: var(--grey); font-size: 0.875rem; }
.verdict { --tone: var(--grey); margin-top: 1.2em; padding: 14px 18px; border-left: 5px solid var(--tone);
  border-radius: 4px; background: var(--panel); }
.verdict.gain { --tone: var(--gain); }
.verdict.loss, .verdict.incomplete { --tone: var(--loss); }
.headline { margin: 0; font-size: 1.3rem; font-weight: 600; line-height: 1.3; }
dl { display: grid; grid-template-columns: repeat(auto-fill, minmax(124px, 1fr)); gap: 10px 16px; margin: 1em 0; }
dl div { display: flex; flex-direction: column-reverse; justify-content: flex-end; }
dt { color: var(--grey); font-size: 0.8rem; line-height: 1.3; }
dd { margin: 0; font-size: 1.45rem; font-weight: 600; }
dd small { display: block; font-size: 0.8rem; font-weight: normal; }
figure { margin: 1em 0; }
figure > div > svg, figure img { display: block; max-width: 100%; height: auto; }
figure img { min-width: 600px; }
.narrow { display: none; }
.gallery { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(320px, 100%), 1fr)); gap: 0 16px; }
.scrolls { overflow-x: auto; }
table { width: 100%; margin: 0.8em 0; border-collapse: collapse; font-size: 0.85rem; }
th, td { padding: 0.3em 0.5em; border-bottom: 1px solid var(--rule); text-align: left; vertical-align: top; }
th { border-bottom-color: var(--grey); vertical-align: bottom; }
td { max-width: 24em; }
.number { text-align: right; font-variant-numeric: tabular-nums; }
td.number { white-space: nowrap; }
@media screen and (max-width: 600px) {
  body { padding: 16px 12px; }
  .verdict { padding: 12px; }
  .wide { display: none; }
  .narrow { display: block; }
  td:not(.number) { min-width: 6em; }
}
@media print {
  body { max-width: none; padding: 0; font-size: 10.5pt; }
  nav, figcaption a, details:not([open]) { display: none; }
  figure, tr, .point { break-inside: avoid; }
  h2, h3 { break-after: avoid; }
  .scrolls { overflow: visible; }
  table { font-size: 8pt; }
}
)";

std::string interval_of(const Figure& figure) {
  const auto& interval = figure.estimate.interval;
  if (!interval) return "";
  return fmt::format("{} to {}", shown(interval->low, figure.unit), shown(interval->high, figure.unit));
}

std::string points(const std::vector<Finding>& findings) {
  Html html;
  for (const Finding& finding : findings) html.point(finding.title, finding.text, finding.command);
  return html.markup();
}

std::string verdict_markup(const Verdict& verdict) {
  std::string figures;
  for (const Figure& figure : verdict.figures) {
    figures += fmt::format("<div>{}<dd>{}{}</dd></div>\n", element("dt", figure.label),
                           plot::escaped(shown(figure.estimate.value, figure.unit)),
                           figure.estimate.interval ? element("small", interval_of(figure)) : "");
  }
  return fmt::format(
      "<section class=\"verdict {}\">{}\n<dl>{}</dl>\n{}</section>\n<div class=\"cautions\">{}</div>\n",
      name_of(verdict.outcome), element("p", verdict.headline, "headline"), figures, points(verdict.findings),
      points(verdict.cautions));
}

std::string wrapped(const std::string& text) {
  constexpr std::size_t width = 100;
  std::istringstream words(text);
  std::string lines, line;
  for (std::string word; words >> word; line += word) {
    if (!line.empty() && line.size() + word.size() >= width) lines += std::exchange(line, " ") + "\n";
    if (!line.empty()) line += ' ';
  }
  return lines + line + "\n";
}

std::string lines_of(const std::vector<Finding>& findings) {
  std::string text = findings.empty() ? "" : "\n";
  for (const Finding& finding : findings) {
    text += wrapped(finding.title + " " + finding.text);
    if (!finding.command.empty()) text += "    " + finding.command + "\n";
  }
  return text;
}

}  // namespace

std::string name_of(Outcome outcome) {
  constexpr std::array names{"gain", "loss", "mixed", "even", "not_shown", "not_compared", "incomplete"};
  return names.at(static_cast<std::size_t>(outcome));
}

std::string as_html(const Page& page) {
  return fmt::format(R"(<!DOCTYPE html>
{}
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
{}
<style>{}</style></head>
<body><header>{}{}</header>
<main>{}{}{}</main></body></html>
)",
                     signature, element("title", page.title + " – Weir report"), style,
                     element("h1", page.title), element("p", page.subtitle, "note"),
                     verdict_markup(page.verdict), page.body.contents(), page.body.markup());
}

std::string as_text(const Page& page) {
  const Verdict& verdict = page.verdict;
  std::string text = fmt::format("# {}\n# {}\n{}", page.title, page.subtitle, wrapped(verdict.headline));
  if (!verdict.figures.empty()) text += "\n";
  for (const Figure& figure : verdict.figures) {
    text += fmt::format("  {:<44} {}{}\n", figure.label, shown(figure.estimate.value, figure.unit),
                        figure.estimate.interval ? " (95% interval " + interval_of(figure) + ")" : "");
  }
  return plot::printable(text + lines_of(verdict.findings) + lines_of(verdict.cautions));
}

}  // namespace weir::report
