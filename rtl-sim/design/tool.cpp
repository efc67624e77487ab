#include "rtl-sim/design/tool.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>

#include "rtl-sim/design/cache.hpp"
#include "rtl-sim/platform/words.hpp"

namespace weir::design {
namespace {

std::string_view last_lines(std::string_view text) {
  constexpr std::size_t most_bytes = 1500;
  return trimmed(text.size() <= most_bytes ? text
                                           : text.substr(text.find('\n', text.size() - most_bytes) + 1));
}

}  // namespace

std::string run_tool(const std::vector<std::string>& command, const std::filesystem::path& folder,
                     const std::string& log) {
  std::vector<char*> words;
  words.reserve(command.size() + 1);
  for (const std::string& word : command) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);

  write_file(folder / log, "");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log.c_str(), O_WRONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  pid_t child = 0;
  const int error = posix_spawnp(&child, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) refuse("cannot run {}: {}", command[0], std::strerror(error));

  int status = -1;
  TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
  std::string output = contents(folder / log);
  if (status == 0) return output;
  const std::string how = WIFSIGNALED(status) ? fmt::format(" ({})", strsignal(WTERMSIG(status))) : "";
  throw std::runtime_error(fmt::format("{} failed{}; {} has all of this:\n{}", command[0], how,
                                       (folder / log).string(), last_lines(output)));
}

}  // namespace weir::design
