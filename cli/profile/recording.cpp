#include "cli/profile/recording.hpp"

#include <bit>
#include <cstring>
#include <fstream>

#include "driver/abi/bursts.hpp"
#include "driver/abi/mix.hpp"
#include "rtl-sim/platform/words.hpp"

namespace weir::profile {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view magic = "weir bursts\n";

struct Heading {
  std::uint32_t format, ranks;
};

// One of no bytes is the last, and the checksum follows it.
struct Piece {
  std::uint16_t rank, length;
};

template <class Fields>
std::string_view bytes_of(const Fields& fields) {
  return {reinterpret_cast<const char*>(&fields), sizeof fields};
}

std::uint64_t add_to(std::uint64_t checksum, std::string_view bytes) {
  for (std::size_t done = 0; done < bytes.size(); done += sizeof checksum) {
    std::uint64_t word = 0;
    bytes.copy(reinterpret_cast<char*>(&word), sizeof word, done);
    checksum = abi::mix(checksum, word);
  }
  return checksum;
}

class Reader {
 public:
  explicit Reader(const std::filesystem::path& file) : name_(file), stream_(file, std::ios::binary) {
    if (!stream_) refuse("cannot read '{}': {}", name_, std::strerror(errno));
  }

  std::string bytes(std::size_t count) {
    std::string text(count, 0);
    require(stream_.read(text.data(), static_cast<std::streamsize>(count)).good());
    checksum_ = add_to(checksum_, text);
    return text;
  }

  template <class Fields>
  Fields take() {
    Fields fields{};
    bytes(sizeof fields).copy(reinterpret_cast<char*>(&fields), sizeof fields);
    return fields;
  }

  void require(bool holds) const {
    if (!holds) refuse("'{}' is damaged, or is not a recording of Weir's", name_);
  }

  [[nodiscard]] std::uint64_t checksum() const { return checksum_; }

 private:
  std::string name_;
  std::ifstream stream_;
  std::uint64_t checksum_ = 0;
};

}  // namespace

RecordingWriter::RecordingWriter(const std::filesystem::path& file, Rank ranks) : file_(file) {
  write(magic);
  write(bytes_of(Heading{abi::recording_format, ranks}));
}

void RecordingWriter::add(Rank rank, Bytes bytes) {
  if (bytes.empty()) return;
  write(bytes_of(Piece{static_cast<std::uint16_t>(rank), static_cast<std::uint16_t>(bytes.size())}));
  write({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

void RecordingWriter::keep() {
  write(bytes_of(Piece{}));
  file_.write(bytes_of(checksum_));
  file_.keep();
}

void RecordingWriter::write(std::string_view bytes) {
  checksum_ = add_to(checksum_, bytes);
  file_.write(bytes);
}

std::vector<std::string> read_recording(const std::filesystem::path& file) {
  Reader reader(file);
  reader.require(reader.bytes(magic.size()) == magic);
  const auto heading = reader.take<Heading>();
  if (heading.format != abi::recording_format) {
    refuse("'{}' has format {}, and this Weir reads format {}; record the run again", file.string(),
           heading.format, abi::recording_format);
  }
  reader.require(heading.ranks > 0 && heading.ranks <= max_ranks);

  std::vector<std::string> ranks(heading.ranks);
  for (auto piece = reader.take<Piece>(); piece.length > 0; piece = reader.take<Piece>()) {
    reader.require(piece.rank < heading.ranks);
    ranks[piece.rank] += reader.bytes(piece.length);
  }
  const std::uint64_t checksum = reader.checksum();
  reader.require(reader.take<std::uint64_t>() == checksum);
  return ranks;
}

}  // namespace weir::profile
