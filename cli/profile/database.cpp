#include "cli/profile/database.hpp"

#include <sqlite3.h>

#include <stdexcept>

namespace weir::profile {
namespace {

void check(int result, sqlite3* connection) {
  if (result == SQLITE_OK || result == SQLITE_ROW || result == SQLITE_DONE) return;
  throw std::runtime_error(std::string("the profile's database: ") + sqlite3_errmsg(connection));
}

}  // namespace

Database::Database(const std::filesystem::path& file, Access access)
    : connection_(nullptr, sqlite3_close_v2) {
  sqlite3* connection = nullptr;
  const int flags =
      access == Access::read ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE;
  // A relative name that begins with "file:" would be taken for a URI.
  const int result =
      sqlite3_open_v2(absolute(file).c_str(), &connection, flags | SQLITE_OPEN_NOMUTEX, nullptr);
  connection_.reset(connection);
  check(result, connection);
}

void Database::execute(const std::string& sql) {
  check(sqlite3_exec(connection_.get(), sql.c_str(), nullptr, nullptr, nullptr), connection_.get());
}

Database::Statement Database::prepare(const std::string& sql) {
  sqlite3_stmt* statement = nullptr;
  check(sqlite3_prepare_v2(connection_.get(), sql.c_str(), -1, &statement, nullptr), connection_.get());
  return Statement(statement);
}

Database::Statement Database::inserter(const std::string& table) {
  std::string marks = "?";
  const int columns = sqlite3_column_count(prepare("SELECT * FROM " + table).statement_.get());
  for (int column = 1; column < columns; ++column) marks += ", ?";
  return prepare("INSERT INTO " + table + " VALUES (" + marks + ")");
}

Database::Statement::Statement(sqlite3_stmt* statement) : statement_(statement, sqlite3_finalize) {}

void Database::Statement::operator()(std::initializer_list<Value> parameters) {
  bind(parameters);
  while (step()) continue;
}

std::vector<std::vector<std::string>> Database::Statement::rows(std::initializer_list<Value> parameters) {
  std::vector<std::vector<std::string>> all;
  for (bind(parameters); step();) {
    std::vector<std::string>& row = all.emplace_back();
    for (int column = 0; column < sqlite3_column_count(statement_.get()); ++column) {
      const unsigned char* text = sqlite3_column_text(statement_.get(), column);
      row.emplace_back(text != nullptr ? reinterpret_cast<const char*>(text) : "");
    }
  }
  return all;
}

void Database::Statement::bind(std::initializer_list<Value> parameters) {
  sqlite3_stmt* const statement = statement_.get();
  sqlite3_reset(statement);
  int index = 0;
  const auto bind_one = [&]<class Type>(const Type& value) {
    if constexpr (std::is_same_v<Type, std::int64_t>) {
      return sqlite3_bind_int64(statement, index, value);
    } else if constexpr (std::is_same_v<Type, double>) {
      return sqlite3_bind_double(statement, index, value);
    } else if constexpr (std::is_same_v<Type, std::string_view>) {
      return sqlite3_bind_text(statement, index, value.empty() ? "" : value.data(), value.size(),
                               SQLITE_STATIC);
    } else {
      return sqlite3_bind_null(statement, index);
    }
  };
  for (const Value& parameter : parameters) {
    ++index;
    check(std::visit(bind_one, parameter.held), sqlite3_db_handle(statement));
  }
}

bool Database::Statement::step() {
  const int result = sqlite3_step(statement_.get());
  check(result, sqlite3_db_handle(statement_.get()));
  return result == SQLITE_ROW;
}

}  // namespace weir::profile
