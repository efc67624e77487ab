#include "cli/sweep/results.hpp"

#include <fstream>
#include <nlohmann/json.hpp>

#include "rtl-sim/platform/words.hpp"

namespace weir::sweep {
namespace {

using Json = nlohmann::ordered_json;

constexpr int format = 1;

// Where a command keeps its rows, and the members that tell them apart.
struct Source {
  const char *file, *rows;
  Columns labels;
};

const Source& source_of(const Folder& folder) {
  static const std::map<std::string, Source> sources{
      {"run", {"summary.json", "", {}}},
      {"bench", {"bench.json", "/rows", {"bytes", "communicator"}}},
      {"traffic", {"summary.json", "/traffic/workloads", {"name"}}},
      {"compare", {"compare.json", "/modes", {"mode"}}}};
  return sources.at(folder.grid().command.at(0));
}

// Null unless the file holds an object.
Json load(const Path& file) {
  Json document = Json::parse(read_text(file), nullptr, false);
  return document.is_object() ? document : Json();
}

std::string dumped(const Json& document) {
  return document.dump(2, ' ', false, Json::error_handler_t::replace);
}

Json row_of_run(const Json& summary) {
  Json row = Json::object();
  for (const char* name : {"simulated_seconds", "compute_seconds"}) row[name] = summary.value(name, Json());
  for (const std::string path : {"switch", "host"}) {
    std::uint64_t calls = 0;
    double seconds = 0;
    for (const Json& collective : summary.value("collectives", Json::array())) {
      if (collective.at("path") != path) continue;
      calls += collective.at("calls").get<std::uint64_t>();
      seconds += collective.at("seconds").get<double>();
    }
    row.update({{path + "_calls", calls}, {path + "_seconds", seconds}});
  }
  for (const char* name : {"deterministic", "wall_seconds", "replay"})
    row[name] = summary.value(name, Json());
  return row;
}

// A comparison keeps these in lists, which would get no cells.
void add_gains(Json& row) {
  const auto add_interval = [&](const std::string& name, const Json& interval) {
    if (interval.is_array())
      row.update({{"least_" + name, interval.at(0)}, {"most_" + name, interval.at(1)}});
  };
  add_interval("simulated_seconds", row.value("interval_seconds", Json()));
  for (const Json& gain : row.value("gains", Json::array())) {
    const std::string name = "speedup_over_" + gain.at("over").get<std::string>();
    row[name] = gain.at("speedup");
    add_interval(name, gain.value("interval", Json()));
  }
}

// Null if they cannot be read.
Json rows_of(const Folder& folder, const Point& point) {
  const Source& source = source_of(folder);
  const Json document = load(folder.results(point) / source.file);
  const Json::json_pointer place(source.rows);
  if (document.is_null() || !document.contains(place)) return {};
  if (place.empty()) return Json::array({row_of_run(document)});
  Json rows = document[place];
  for (Json& row : rows) {
    add_gains(row);
    for (const char* name : {"simulated_seconds", "wall_seconds"}) {
      if (document.contains(name) && !row.contains(name)) row[name] = document[name];
    }
  }
  return rows;
}

// Nested members become "latency.p99_seconds". Lists stay in the point's own files.
void add_cells(Table& table, Row& row, const Json& object, const std::string& prefix = "") {
  for (const auto& member : object.items()) {
    const Json& value = member.value();
    if (value.is_object()) add_cells(table, row, value, prefix + member.key() + ".");
    if (value.is_structured() || value.is_null()) continue;
    const std::string column = table.column_for(prefix + member.key());
    if (!table.has(column)) table.columns.push_back(column);
    row[column] = value.is_string() ? value.get<std::string>() : value.dump();
  }
}

void note_labels(Table& table, const Source& source, const Json& rows) {
  for (const std::string& label : source.labels) {
    const auto differs = [&](const Json& row) {
      return row.value(label, Json()) != rows[0].value(label, Json());
    };
    const std::string column = table.column_for(label);
    if (std::any_of(rows.begin(), rows.end(), differs) && std::ranges::count(table.labels, column) == 0) {
      table.labels.push_back(column);
    }
  }
}

}  // namespace

void record(const Folder& folder, const Point& point, const Outcome& outcome) {
  const Json all{{"format", format},
                 {"point", folder.grid().describe(point)},
                 {"exit_status", outcome.exit_status},
                 {"error", outcome.error}};
  replace_file(folder.outcome(point), dumped(all) + "\n");
}

std::optional<Outcome> outcome_of(const Folder& folder, const Point& point) {
  Json all = load(folder.outcome(point));
  if (!all["exit_status"].is_number_integer() || !all["error"].is_string()) return std::nullopt;
  if (all["exit_status"] == 0 && rows_of(folder, point).is_null()) return std::nullopt;
  return Outcome{all["exit_status"], all["error"]};
}

std::string cause_of_failure(const Folder& folder, const Point& point) {
  constexpr std::size_t longest = 300;
  Json given = load(folder.results(point) / "summary.json")["cause"];
  if (given.is_null()) given = load(folder.results(point) / source_of(folder).file)["cause"];
  std::string cause = given.is_string() ? given.get<std::string>() : "";
  if (cause.empty()) {
    std::ifstream errors(folder.errors(point));
    for (std::string line; std::getline(errors, line);) {
      if (!trimmed(line).empty()) cause = line;
    }
  }
  return cause.substr(0, std::min(cause.find('\n'), longest));
}

Table collect(const Folder& folder) {
  const Grid& grid = folder.grid();
  Table table;
  for (const Variable& variable : grid.variables) table.keys.push_back(variable.key);
  table.columns = table.keys;
  for (const Point& point : grid.points()) {
    const std::optional<Outcome> outcome = outcome_of(folder, point);
    if (!outcome) continue;
    Row start;
    for (std::size_t i = 0; i < point.size(); ++i) start[table.keys[i]] = grid.variables[i].values[point[i]];
    add_cells(table, start,
              {{"exit_status", outcome->exit_status},
               {"error", outcome->error},
               {"folder", folder.results(point).lexically_relative(folder.path()).string()}});
    const Json rows = outcome->exit_status == 0 ? rows_of(folder, point) : Json::array();
    if (rows.empty()) table.rows.push_back(start);
    for (const Json& found : rows) add_cells(table, table.rows.emplace_back(start), found);
    note_labels(table, source_of(folder), rows);
  }
  // How a point ended comes after what it found.
  const auto first = table.columns.begin() + std::ssize(table.keys);
  if (!table.rows.empty()) std::rotate(first, first + 3, table.columns.end());
  return table;
}

std::string json_text(const Table& table, bool is_complete) {
  Json rows = Json::array();
  for (const Row& row : table.rows) {
    Json& object = rows.emplace_back(Json::object());
    for (const std::string& column : table.columns) {
      if (!row.contains(column)) continue;
      const Json value = Json::parse(row.at(column), nullptr, false);
      object[column] = value.is_number() || value.is_boolean() ? value : Json(row.at(column));
    }
  }
  return dumped({{"format", format}, {"complete", is_complete}, {"rows", rows}}) + "\n";
}

}  // namespace weir::sweep
