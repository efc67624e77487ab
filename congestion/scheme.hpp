// Rate control as a NIC sees it. A scheme says when packets may leave; it never touches their contents.
#pragma once

#include <memory>
#include <optional>

#include "congestion/keys.hpp"
#include "congestion/marks.hpp"
#include "hw/formats.hpp"

namespace weir::congestion {

// A bare packet of a scheme's own. The NIC fills in the header's source and flow.
struct Signal {
  hw::RateHeader header;
  float congestion = 0;
};

// What the receiver of a long message allows before there is a rate.
struct Start {
  bool is_clear = false;  // little else is on its way there
  unsigned advance = 0;   // flits that may leave ahead of the rate
};

// The control of one flow. `flits` are those of its next packet, header included, or 0 if it has none.
class Pace {
 public:
  struct Turn {
    enum class Kind : std::uint8_t { nothing, data, signal };
    Kind kind = Kind::nothing;
    Signal signal{};
    bool is_last = false;  // the flow is over
  };

  virtual ~Pace() = default;

  // From when it wants a turn on the link, or `never` while it waits for an answer.
  [[nodiscard]] virtual Cycle due(unsigned flits) const = 0;
  virtual Turn take_turn(Cycle now, unsigned flits) = 0;
  virtual void hear(Cycle now, const Signal& answer) = 0;

  // Whether it sends ahead of its rate, and so may go before the flows that keep to theirs.
  [[nodiscard]] virtual bool is_hurried() const { return false; }

  // As a share of the link, header flits included.
  [[nodiscard]] virtual double rate() const = 0;
};

// One member's control of a group's stream. `flits` is what a segment costs a link that carries its payload.
class TreePace {
 public:
  virtual ~TreePace() = default;

  // A collective starts to stream.
  virtual void begin(Cycle now) = 0;
  [[nodiscard]] virtual Cycle due() const = 0;
  virtual void send(Cycle now, unsigned flits, bool has_payload, hw::SegmentHeader& header) = 0;
  virtual void hear(Cycle now, const hw::SegmentHeader& result) = 0;
  [[nodiscard]] virtual double rate() const = 0;
};

// One NIC's part. This base is `none`: it paces nothing, and leaves all to the links' credits.
class Scheme {
 public:
  virtual ~Scheme() = default;

  virtual std::unique_ptr<Pace> open(Cycle /*now*/, Start /*start*/) { return nullptr; }
  // For a long message that is being fetched here, while `awaited` bytes of others have yet to come.
  virtual Start invite(Cycle /*now*/, std::uint64_t /*bytes*/, std::uint64_t /*awaited*/) { return {}; }

  virtual std::unique_ptr<TreePace> open_tree() { return nullptr; }

  // A packet that no rate covers takes the link for this many cycles.
  virtual void sent_unpaced(Cycle /*now*/, unsigned /*flits*/) {}

  // What goes back to the source of a marked packet.
  virtual std::optional<Signal> acknowledge(const Marks& /*marks*/, unsigned /*flits*/) {
    return std::nullopt;
  }
};

// What a NIC knows of the network.
struct Setting {
  const Keys& keys;
  Picoseconds cycle;
  unsigned flit_bytes, buffer_flits;
  unsigned packet_flits;  // of a largest packet, with its header
  Cycle round_trip;       // of a bare packet on the longest route, with no load
  std::uint16_t link;     // the name of the NIC's own
  std::uint64_t seed;
};

std::unique_ptr<Scheme> make_scheme(const Setting& setting);

}  // namespace weir::congestion
