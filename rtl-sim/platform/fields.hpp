// The kinds of value that a key can have.
#pragma once

#include "rtl-sim/platform/keys.hpp"
#include "rtl-sim/platform/words.hpp"

namespace weir::platform {

// Reaches one member of any Platform.
template <class Type>
class Member {
 public:
  template <class Section>
  Member(Type Section::*member)
      : reach_([member](Platform& platform) -> Type& {
          return std::get<Section&>(sections(platform)).*member;
        }) {}

  Type& operator()(Platform& platform) const { return reach_(platform); }
  const Type& operator()(const Platform& platform) const { return reach_(const_cast<Platform&>(platform)); }

 private:
  static auto sections(Platform& all) {
    return std::tie(all.topology, all.link, all.switches, all.nic, all.host, all.congestion, all.manager,
                    all.collectives, all.sharp, all.run);
  }

  std::function<Type&(Platform&)> reach_;
};

Field count(const Member<unsigned>& member, std::string unit, unsigned least, unsigned most);
Field long_count(const Member<std::uint64_t>& member, std::string unit, std::uint64_t least,
                 std::uint64_t most);
Field size(const Member<std::uint64_t>& member, std::uint64_t least, std::uint64_t most);
Field factor(const Member<double>& member, double least, double most);
Field duration(const Member<Picoseconds>& member, Picoseconds least, Picoseconds most);
Field bandwidth(const Member<double>& member, double least, double most);
Field sides(const Member<std::vector<unsigned>>& member);
Field file(const Member<std::string>& member);
Field text(const Member<std::string>& member, std::string valid, std::size_t longest);

// Any of `choices`, as a mask with a bit for each.
Field subset(const Member<unsigned>& member, const Words& choices);

// `choices` are in the order of the enumeration.
template <class Enumeration>
Field choice(const Member<Enumeration>& member, const Words& choices);

}  // namespace weir::platform
