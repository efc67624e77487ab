#include "tests/support/command.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <ostream>

namespace weir::test {
namespace {

int spawn_and_wait(Arguments words, const TemporaryFolder& streams) {
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  constexpr int append = O_WRONLY | O_CREAT | O_APPEND;
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, (streams / "in").c_str(), O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, (streams / "out").c_str(), append, 0600);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, (streams / "err").c_str(), append, 0600);
  pid_t child = 0;
  const int error = posix_spawnp(&child, pointers[0], &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), words[0]);

  int status = 0;
  if (waitpid(child, &status, 0) < 0) throw std::system_error(errno, std::generic_category(), "waitpid");
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

}  // namespace

std::ostream& operator<<(std::ostream& stream, const Result& result) {
  return stream << "status " << result.status << "\n-- stdout\n" << result.out << "-- stderr\n" << result.err;
}

Result run(const Arguments& command, const Setup& setup) {
  Arguments words{"timeout", "-k", "5", std::to_string(setup.timeout.count()), "env", "-C", setup.folder};
  for (const auto& [name, value] : setup.environment) words.emplace_back(name).append("=").append(value);
  words.insert(words.end(), command.begin(), command.end());

  const TemporaryFolder streams;
  streams.write("in", setup.input);
  const auto started = std::chrono::steady_clock::now();
  const int status = spawn_and_wait(words, streams);
  const std::chrono::duration<double> wall = std::chrono::steady_clock::now() - started;
  return {status, read_file(streams / "out"), read_file(streams / "err"), nullptr, wall.count()};
}

Result weir_run(const Arguments& arguments, const Setup& setup) {
  const TemporaryFolder out;
  Arguments command{bin("weir"), "run", "--out", out.path()};
  command.insert(command.end(), arguments.begin(), arguments.end());
  Result result = run(command, setup);
  if (std::filesystem::exists(out / "summary.json")) {
    result.summary = nlohmann::json::parse(read_file(out / "summary.json"));
  }
  return result;
}

}  // namespace weir::test
