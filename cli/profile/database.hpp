// A thin cover over SQLite. Values reach it only as bound parameters. Failures are std::runtime_error.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

struct sqlite3;
struct sqlite3_stmt;

namespace weir::profile {

// NULL, INTEGER, REAL or TEXT.
struct Value {
  Value(std::nullopt_t /*null*/) {}
  Value(std::integral auto number) : held(static_cast<std::int64_t>(number)) {}
  Value(double number) : held(number) {}
  Value(std::string_view text) : held(text) {}
  Value(const std::string& text) : held(text) {}

  std::variant<std::monostate, std::int64_t, double, std::string_view> held;
};

class Database {
 public:
  class Statement {
   public:
    // Runs it with these parameters, and ignores any rows.
    void operator()(std::initializer_list<Value> parameters);

    // Runs it, and gives each row as texts. NULL is empty.
    std::vector<std::vector<std::string>> rows(std::initializer_list<Value> parameters = {});

   private:
    friend class Database;
    explicit Statement(sqlite3_stmt* statement);
    void bind(std::initializer_list<Value> parameters);
    bool step();

    std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_;
  };

  enum class Access : std::uint8_t { read, write };
  Database(const std::filesystem::path& file, Access access);

  // Any number of statements.
  void execute(const std::string& sql);

  Statement prepare(const std::string& sql);

  // An INSERT with a parameter for each of the table's columns.
  Statement inserter(const std::string& table);

 private:
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
};

}  // namespace weir::profile
