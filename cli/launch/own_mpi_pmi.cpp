#include "cli/launch/own_mpi_pmi.hpp"

#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <charconv>
#include <cstdlib>
#include <stdexcept>

namespace weir::launch::pmi {
namespace {

std::string to_hex(std::string_view bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text;
  for (const unsigned char byte : bytes) text += {digits[byte / 16], digits[byte % 16]};
  return text;
}

std::string from_hex(std::string_view text) {
  std::string bytes;
  for (; text.size() >= 2; text.remove_prefix(2)) {
    unsigned char byte = 0;
    std::from_chars(text.data(), text.data() + 2, byte, 16);
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

// How many bytes a send or a recv has moved.
std::size_t moved(ssize_t result) {
  if (result > 0) return result;
  if (result == 0 || errno != EINTR) throw std::runtime_error("the PMI socket is closed");
  return 0;
}

// Gives the answer, without its end of line.
std::string ask(const std::string& command) {
  const int socket = static_cast<int>(number("PMI_FD"));
  const std::string request = "cmd=" + command + '\n';
  for (std::string_view rest = request; !rest.empty();)
    rest.remove_prefix(moved(send(socket, rest.data(), rest.size(), MSG_NOSIGNAL)));
  std::string answer;
  for (std::array<char, 1024> chunk{}; !answer.ends_with('\n');)
    answer.append(chunk.data(), moved(recv(socket, chunk.data(), chunk.size(), 0)));
  answer.pop_back();
  return answer;
}

}  // namespace

unsigned number(const char* variable) {
  const char* text = std::getenv(variable);
  if (text == nullptr) throw std::runtime_error(std::string(variable) + " is not set");
  return std::stoul(text);
}

void start() { ask("init pmi_version=1 pmi_subversion=1"); }
void finish() { ask("finalize"); }
void barrier() { ask("barrier_in"); }
void abort_run(int status) { ask("abort exitcode=" + std::to_string(status)); }

void put(std::string_view key, std::string_view value) {
  ask("put kvsname=weir key=" + to_hex(key) + " value=" + to_hex(value));
}

std::optional<std::string> get(std::string_view key) {
  constexpr std::string_view label = " value=";
  const std::string answer = ask("get kvsname=weir key=" + to_hex(key));
  const std::size_t place = answer.find(label);
  if (place == std::string::npos) return std::nullopt;
  return from_hex(answer.substr(place + label.size()));
}

}  // namespace weir::launch::pmi
