// A folder to type commands in, where ./app is the program `reported` and $NAME is a name full of markup.
#pragma once

#include "tests/cli/weir.hpp"

namespace weir::test {

inline const std::string hostile_name = "</title><script>alert(\"x\")</script><b a='&lt;'>\xff\x1b[2J";

class Reporting : public testing::Test {
 protected:
  Reporting() { std::filesystem::create_symlink(test_bin("reported"), folder.path() / "app"); }

  [[nodiscard]] Result attempt(const std::string& line) const {
    return type(line, {.environment = {{"NAME", hostile_name}}, .folder = folder.path()});
  }

  std::string succeed(const std::string& line) const {
    const Result result = attempt(line);
    EXPECT_EQ(result.status, 0) << line << "\n" << result;
    return result.out;
  }

  // The verdict on a folder, whose page is then there too.
  [[nodiscard]] nlohmann::json verdict(const std::string& name) const {
    return nlohmann::json::parse(succeed("weir report --json " + name));
  }

  [[nodiscard]] std::string page(const std::string& name) const {
    succeed("weir report " + name);
    return read_file(folder.path() / name / "report.html");
  }

  [[nodiscard]] nlohmann::json json(const std::string& file) const {
    return nlohmann::json::parse(read_file(folder / file));
  }

  TemporaryFolder folder;
};

}  // namespace weir::test
