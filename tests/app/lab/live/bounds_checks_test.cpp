// The checks that are added to PTX. NVIDIA's assembler judges the result; what they stop is tested on a GPU.
#include "app/lab/live/bounds_checks.h"

#include <gmock/gmock.h>

#include "app/lab/live/loaded_kernel.h"
#include "kernels/core/format.h"
#include "tests/support/files.h"

namespace lucida::lab::live {
namespace {

using AccessKind = CheckedAccess::Kind;

constexpr const char* kEveryAccess = R"(.version 8.0
.target sm_75
.address_size 64
.extern .func __assertfail();
.global .align 4 .b8 table[28] = {1};
.visible .entry k()
{
	.local .align 16 .b8 	__local_depot0[32];
	.reg .pred %p<2>;
	.reg .b32 %r<5>;
	.reg .b64 %rd<3>;
	.loc	1 3 0
	ld.global.nc.v4.u32 	{%r1, %r2, %r3, %r4}, [%rd1+-16];
	.loc	1 4 0
	@!%p1 st.volatile.shared.u16 	[%r1+2], %r2;
	ld.global.u32 	%r1, [table+4];
	.loc	1 0 0
	atom.global.add.u64 	%rd2, [%rd1], 1;
	.loc	2 50 0
	ld.global.u32 	%r1, [%rd1];
	.loc	1 7 0
	st.local.u8 	[%rd2], %r1;
	call.uni 
	__assertfail, 
	();
	ret;
}
	.file	1 "/my kernels/kernel.cu"
	.file	2 "lucida/picture.cuh"
)";

TEST(BoundsChecks, EachOfTheUsersAccessesGetsOneThatAssembles) {
  const CheckedPtx checked = add_bounds_checks(kEveryAccess);
  std::vector<std::tuple<AccessKind, bool, unsigned, int>> found;
  found.reserve(checked.accesses.size());
  for (const CheckedAccess& access : checked.accesses)
    found.emplace_back(access.kind, access.writes, access.bytes, access.line);
  EXPECT_EQ(found, (decltype(found){{AccessKind::kGlobal, false, 16, 3},
                                    {AccessKind::kShared, true, 2, 4},
                                    {AccessKind::kGlobal, true, 8, 4},
                                    {AccessKind::kLocal, true, 1, 7},
                                    {AccessKind::kAssert, false, 0, 7}}));
  EXPECT_THAT(checked.ptx, testing::HasSubstr("@!%p1 call lucida_check_shared"));
  if (std::system("command -v ptxas >/dev/null") != 0) GTEST_SKIP() << "ptxas is not on the PATH";
  const test::TempFolder folder;
  const std::string file = folder.write("k.ptx", checked.ptx);
  EXPECT_EQ(std::system(formatted("ptxas -arch=sm_90 '{0}' -o '{0}.cubin'", file).c_str()), 0);
}

TEST(BoundsChecks, ATrespassIsNamedByItsFirstElementOutside) {
  alignas(16) const float data[8] = {};
  const AllowedArray arrays[] = {{"c", data, 5 * sizeof(float), sizeof(float)}};
  const auto at = [&](std::int64_t offset, unsigned bytes) {
    return describe_trespass({AccessKind::kGlobal, true, bytes, 9}, reinterpret_cast<u64>(data) + offset,
                             arrays);
  };
  EXPECT_EQ(at(24, 4), "line 9 wrote out of bounds, at c[6]: c has 5 elements");
  EXPECT_EQ(at(16, 16), "line 9 wrote out of bounds, at c[5]: c has 5 elements");
  EXPECT_EQ(at(-4, 4), "line 9 wrote out of bounds, at c[-1]: c has 5 elements");
  EXPECT_EQ(at(1 << 30, 4), "line 9 wrote out of bounds, outside every array");
  EXPECT_EQ(at(4, 8), "line 9 wrote 8 bytes at an address that is no multiple of 8");
}

}  // namespace
}  // namespace lucida::lab::live
