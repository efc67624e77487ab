// A rank's side of PMI-1, for a library that has none of its own.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace weir::launch::pmi {

// All throw std::runtime_error if the launcher cannot be reached. Keys and values may hold any bytes.
void start();
void finish();
void put(std::string_view key, std::string_view value);
std::optional<std::string> get(std::string_view key);
void barrier();
void abort_run(int status);

// PMI_RANK or PMI_SIZE.
unsigned number(const char* variable);

}  // namespace weir::launch::pmi
