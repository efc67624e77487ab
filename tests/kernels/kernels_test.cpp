// Every kernel of every target that this CPU can run, against the reference that also checks the RTL.
#include <gtest/gtest.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

#include <algorithm>
#include <numeric>

#include "host-lib/kernels/reduce.hpp"
#include "host-lib/kernels/targets.hpp"
#include "tests/kernels/cases.hpp"
#include "tests/support/refusal.hpp"

namespace weir::test {
namespace {

using hw::ElementType;
using hw::Operator;

template <class Check>
void on_each_target(const Case& given, Check check) {
  for (const host::Target& target : host::supported_targets()) {
    SCOPED_TRACE(target.name);
    check(host::find_kernel(*target.kernels, given.operation.op, given.operation.type));
  }
}

void expect_reference_result(const Case& given) {
  on_each_target(given, [&](host::Kernel kernel) {
    std::vector<std::byte> result(given.left.size());
    kernel(given.left.data(), given.right.data(), result.data(), result.size());
    EXPECT_EQ(given.fault_in(result), "");
  });
}

std::vector<std::uint64_t> all_values(ElementType type) {
  std::vector<std::uint64_t> values(std::size_t{1} << 8 * hw::size_of(type));
  std::iota(values.begin(), values.end(), 0);
  return values;
}

TEST(Kernels, MatchOnAllPairsOfEdgeValuesAndOfBytes) {
  for (const Operation operation : all_operations()) {
    const auto values =
        hw::size_of(operation.type) == 1 ? all_values(operation.type) : edge_values(operation.type);
    expect_reference_result(crossed_case(operation, values, values));
  }
}

TEST(Kernels, MatchOnDrawnOperands) {
  for (const Operation operation : all_operations()) {
    expect_reference_result(drawn_case(operation, hw::is_float(operation.type) ? 100'001 : 10'001));
  }
}

TEST(Kernels, RoundEveryShortFloatWithEveryEdgeValue) {
  for (const ElementType type : {ElementType::float16, ElementType::bfloat16}) {
    const auto values = all_values(type);
    for (const std::uint64_t edge : edge_values(type)) {
      if (edge >= 0x8000) continue;  // the other operand takes both signs
      for (const Operator op : {Operator::sum, Operator::product}) {
        expect_reference_result(crossed_case({op, type}, {edge}, values));
      }
    }
  }
}

// A page between two that cannot be read or written.
class FencedPage {
 public:
  FencedPage()
      : fence_(
            static_cast<std::byte*>(mmap(nullptr, 3 * size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))) {
    EXPECT_EQ(mprotect(fence_ + size, size, PROT_READ | PROT_WRITE), 0);
  }
  FencedPage(const FencedPage&) = delete;
  ~FencedPage() { munmap(fence_, 3 * size); }

  std::byte* at(std::size_t offset) const { return fence_ + size + offset; }

  static inline const std::size_t size = getpagesize();

 private:
  std::byte* fence_;
};

TEST(Kernels, TakeAnyLengthAndAlignmentAndTouchNothingElse) {
  constexpr std::size_t longest = 9 * 64 + 16;
  const FencedPage left, right, result;
  const std::vector<std::byte> blank(FencedPage::size, std::byte{0xa5});
  std::ranges::copy(blank, result.at(0));
  std::mt19937_64 random(1);

  for (const Operation operation : all_operations()) {
    const Case given = drawn_case(operation, longest);
    on_each_target(given, [&](host::Kernel kernel) {
      for (std::size_t bytes = 0; bytes <= longest; bytes += given.element_bytes) {
        const std::size_t last = FencedPage::size - bytes;
        using Offsets = std::array<std::size_t, 3>;
        for (const Offsets& offsets : {Offsets{0, 0, 0}, Offsets{last, last, last},
                                       Offsets{random() % 128, random() % 128, random() % 128}}) {
          std::byte *a = left.at(offsets[0]), *b = right.at(offsets[1]), *out = result.at(offsets[2]);
          std::copy_n(given.left.data(), bytes, a);
          std::copy_n(given.right.data(), bytes, b);
          kernel(a, b, out, bytes);
          ASSERT_EQ(given.fault_in({out, bytes}), "");
          std::copy_n(blank.data(), bytes, out);
          ASSERT_TRUE(std::equal(blank.begin(), blank.end(), result.at(0)))
              << name(operation.op) << " of " << name(operation.type) << " wrote outside " << bytes
              << " bytes";
        }
      }
    });
  }
}

TEST(Kernels, MayWriteOverEitherOperand) {
  for (const Operation operation : all_operations()) {
    for (const std::size_t elements : {1, 3, 64, 67, 1001}) {
      const Case given = drawn_case(operation, elements);
      on_each_target(given, [&](host::Kernel kernel) {
        std::vector<std::byte> left = given.left, right = given.right;
        kernel(left.data(), given.right.data(), left.data(), left.size());
        kernel(given.left.data(), right.data(), right.data(), right.size());
        EXPECT_EQ(given.fault_in(left), "");
        EXPECT_EQ(given.fault_in(right), "");
      });
    }
  }
}

#ifdef __x86_64__
TEST(Kernels, IgnoreAndKeepTheCallersFloatModes) {
  constexpr unsigned usual = _MM_MASK_MASK, denormals_are_zero = 0x40, trap_on_all = 0;
  for (const Operation operation : all_operations()) {
    if (!hw::is_float(operation.type)) continue;
    const Case given = drawn_case(operation, 5001);
    on_each_target(given, [&](host::Kernel kernel) {
      for (const unsigned modes :
           {usual | _MM_ROUND_UP, usual | _MM_ROUND_DOWN, usual | _MM_ROUND_TOWARD_ZERO,
            usual | _MM_FLUSH_ZERO_ON, usual | denormals_are_zero, trap_on_all}) {
        std::vector<std::byte> result(given.left.size());
        _mm_setcsr(modes);
        kernel(given.left.data(), given.right.data(), result.data(), result.size());
        const unsigned after = _mm_getcsr();
        _mm_setcsr(usual);
        EXPECT_EQ(after, modes);
        EXPECT_EQ(given.fault_in(result), "") << "MXCSR " << modes;
      }
    });
  }
}
#endif

TEST(Reduce, FindsTheKernelOfEachOperation) {
  for (const Operation operation : all_operations()) {
    const Case given = drawn_case(operation, 333);
    std::vector<std::byte> result(given.left.size());
    host::reduce(operation.op, operation.type, given.left.data(), given.right.data(), result.data(),
                 result.size());
    EXPECT_EQ(given.fault_in(result), "");
  }
}

TEST(Reduce, RefusesAnUndefinedOperation) {
  const auto attempt = [](Operator op, ElementType type) {
    return refusal([=] { host::reduce(op, type, nullptr, nullptr, nullptr, 0); });
  };
  EXPECT_EQ(attempt(Operator::bit_xor, ElementType::float32), "there is no bit_xor of float32");
  EXPECT_EQ(attempt(Operator::minloc, ElementType::int16), "there is no minloc of int16");
  EXPECT_EQ(attempt(Operator::minloc, ElementType::int32), "accepted");
}

}  // namespace
}  // namespace weir::test
