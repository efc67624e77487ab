// A folder to type commands in, where $APP is the program `compared`.
#pragma once

#include "tests/cli/weir.hpp"

namespace weir::test {

class Folder : public TemporaryFolder {
 public:
  Folder() { std::filesystem::create_symlink(test_bin("compared"), path() / "app"); }

  Result type(const std::string& line, const std::string& input = "") const {
    return test::type(
        line, {.input = input, .environment = {{"APP", "./app"}, {"TMPDIR", path()}}, .folder = path()});
  }

  Result succeed(const std::string& line, const std::string& input = "") const {
    Result result = type(line, input);
    EXPECT_EQ(result.status, 0) << line << "\n" << result;
    return result;
  }

  [[nodiscard]] nlohmann::json json(const std::string& file) const {
    return nlohmann::json::parse(read_file(path() / file));
  }
};

}  // namespace weir::test
