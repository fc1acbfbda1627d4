#include "traces/rules/catalogue.hpp"

#include <algorithm>
#include <array>

namespace aicsim::traces {
namespace {

using isa::Severity;
namespace rule = isa::rule;

constexpr std::array<RuleEntry, 24> kRules{{
    {rule::kRace, Severity::Error, "Two accesses of one core overlap, one writes, and nothing orders them.",
     "The scalar unit only issues instructions; each pipe then runs its own queue at its own pace. Program "
     "order therefore orders nothing between pipes, and a pipe may even start an instruction before its "
     "previous one has finished. The device gives stale or half-written data, often only for some sizes or "
     "on some runs. aicsim reports a race whenever order is not guaranteed, whatever the simulated timing."
     "\n\nSome patterns on which working kernels rely are only warnings: a scalar write to UB that an MTE "
     "pipe reads with no flag, a fill or on-chip move that its own pipe then overwrites, and dependent a2a3 "
     "vector instructions with no barrier, where the first runs "
     "at least 16 repeats or that many run between the two. A first of that length is not reported at all "
     "if the consumer reads exactly what it wrote.",
     R"( TLOAD(a, src);
+set_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
+wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
 TADD(c, a, a);)",
     "Between two pipes, set a flag after the first access and wait for it before the second, on every "
     "path, including that on which a loop runs zero times. Within one pipe, use `pipe_barrier` of that "
     "pipe; it does nothing for any other."},

    {rule::kCrossCoreRace, Severity::Error,
     "Two cores access the same bytes, one writes, and nothing orders them.",
     "All cores of a launch start together, whatever the order of their code in the source, and a flag or "
     "barrier of one core means nothing to another. Only a cross-core flag, `SYNCALL`, a `TPipe` or a "
     "polled signal orders two cores, and each covers only the work that was complete when it was sent. "
     "Atomic stores do not race with each other.",
     R"( // Two blocks.
 if (get_block_idx() == 0) {
     TEXPANDS(a, 1.0f);
     pipe_barrier(PIPE_ALL);
     TSTORE(dst, a);
 }
+SYNCALL<SyncCoreType::AIVOnly>();
 if (get_block_idx() == 1) TLOAD(b, dst);)",
     "Signal from the pipe that made the first access, and wait on the other core before the second. Drain "
     "stores before `TNOTIFY`, which does not wait for them. If the cores were meant to work on separate "
     "parts, correct the offset."},

    {rule::kTaskRace, Severity::Error,
     "Two tasks or ranks access the same bytes, one writes, and no dependency or signal orders them.",
     "simpler starts a task as soon as the tasks that it depends on have ended, whatever the order in which "
     "they were "
     "submitted. It finds those from the tensors that each task declares, except in a manual scope. It never "
     "orders a "
     "write after a read, and `add_output` of an existing tensor waits for no earlier writer. aicsim "
     "compares the bytes "
     "that the kernels really touch, so tasks may share a tensor and work on parts of it."
     "\n\nA tensor that is used after its scope has ended is reported too, because the runtime gives its "
     "memory to later "
     "tasks. Between ranks only a signal gives order.",
     R"( // In an orchestration.
 CoreTaskArgs fill, read;
-fill.add_no_dep(x);
+fill.add_inout(x);
 rt_submit_aiv_task(kFill, fill);
 read.add_input(x);
 rt_submit_aiv_task(kRead, read);)",
     "Declare the tensor as the finding says, or give the later task the earlier one's id with "
     "`set_dependencies`. "
     "Between ranks, drain the pipe, call `TNOTIFY`, and call `TWAIT` on the other side."},

    {rule::kUbMisaligned, Severity::Error, "A UB address breaks the alignment of the unit that uses it.",
     "Vector operands and the UB side of a transfer must start on a multiple of 32 bytes. `TASSIGN` checks "
     "nothing, so the device faults at the first use; for the vector unit it says only errcode 0x800. The "
     "usual cause is a view of a column, whose base lies 4, 8 or 12 bytes into a row.",
     R"(-TASSIGN(c, 0x8004);
+TASSIGN(c, 0x8000);
 TEXPANDS(c, 0.0f);)",
     "Place the tile on a multiple of 32 bytes. Copy an unaligned slice to an aligned tile before computing "
     "on it."},

    {rule::kMisaligned, Severity::Error, "An address outside UB breaks the alignment of its memory.",
     "L1 wants multiples of 32 bytes, L0A and L0B of 512, and L0C, bias and scaling of 64; the result of a "
     "matmul wants 1024. A scalar access wants a multiple of its own size. The device faults at first use.",
     R"( // A cube core.
 Tile<TileType::Mat, float, 8, 64> staged;
-TASSIGN(staged, 0x10);
+TASSIGN(staged, 0x20);
 TLOAD(staged, src);)",
     "Round the address up to the alignment that the finding names."},

    {rule::kOutOfBounds, Severity::Error,
     "An access runs past an on-chip memory, or past a GM buffer of known size.",
     "UB holds 192 KiB on a2a3 and 256 KiB on a5, L1 512 KiB, L0A and L0B 64 KiB each, and L0C 128 or 256 "
     "KiB. Past these the device faults. Past a GM buffer it may fault, or silently change a neighbour. The "
     "size of an invented buffer is unknown, so give a file or a size to have GM judged. The size is the "
     "one asked for: `aclrtMalloc` pads it to 32 bytes or more, which often hides a small overrun on the "
     "device.\n\naicsim goes on after the finding. A transfer that stays within 1 MiB of its GM buffer still "
     "moves its data, as on the device; any other access is skipped.",
     R"(-TASSIGN(c, 256 * 1024 - 1024);
+TASSIGN(c, 128 * 1024);
 TEXPANDS(c, 0.0f);)",
     "Move or shrink the tile, or limit the valid shape of the last tile of a tensor. If `TPOP` chose the "
     "address, lower the pipe's `LocalSlotNum` or its local base."},

    {rule::kUninitializedRead, Severity::Error, "On-chip bytes that nothing wrote reach GM or a scalar.",
     "On-chip memory is not cleared between launches, so it holds whatever the previous kernel left, and a "
     "test can pass by luck. A tmp tile and the library's hidden scratch hold nothing meaningful after an "
     "instruction either. The finding cites the instruction that first read the bytes. Padding that is "
     "computed on but never stored is no fault.",
     R"(+TEXPANDS(a, 0.0f);
+pipe_barrier(PIPE_ALL);
 if (n > 0) TLOAD(a, src);
 pipe_barrier(PIPE_ALL);
 TSTORE(dst, a);)",
     "Write the tile on every path, or narrow the valid shape of the instruction that reads it."},

    {rule::kEventPoolOverflow, Severity::Error, "A kernel uses more flags than the hardware has.",
     "Each ordered pair of pipes has 8 event ids. A larger id wraps, and so does a ninth live `Event`, so "
     "two unrelated waits share a flag. There are 16 cross-core ids, each with a counter that faults past "
     "15. A `TPipe` takes two of those ids from its `FlagID` on, and four if it runs both ways.",
     R"(-const auto id = static_cast<event_t>(8 + n);
+const auto id = static_cast<event_t>((8 + n) % 8);
 set_flag(PIPE_MTE2, PIPE_V, id);
 wait_flag(PIPE_MTE2, PIPE_V, id);)",
     "Use an id again once its wait has been issued. Keep a core at most 15 signals ahead of the one that "
     "waits for it."},

    {rule::kEventReuse, Severity::Error, "A flag is set twice with no wait in between.",
     "A flag is one bit. What a second set does is undefined: it may be lost, so that a later wait hangs, "
     "or stall its pipe. Some instructions set id 0 themselves, mostly between V and S, and so collide with "
     "an id 0 that the kernel holds across them.",
     R"( set_flag(PIPE_V, PIPE_MTE2, EVENT_ID0);
-set_flag(PIPE_V, PIPE_MTE2, EVENT_ID0);
+set_flag(PIPE_V, PIPE_MTE2, EVENT_ID1);
 wait_flag(PIPE_V, PIPE_MTE2, EVENT_ID0);
-wait_flag(PIPE_V, PIPE_MTE2, EVENT_ID0);
+wait_flag(PIPE_V, PIPE_MTE2, EVENT_ID1);)",
     "Give each buffer in flight an id of its own, or wait before setting again."},

    {rule::kEventLeak, Severity::Error, "A flag or a cross-core count is still raised when the kernel ends.",
     "Flags outlive the kernel. The next kernel on that core finds one raised, passes a wait too early and "
     "races, so the failure shows in code that is correct. `PIPE_ALL` does not clear flags. A vector mask "
     "left in count mode, or atomic stores left on, outlive it too, and are a warning.",
     R"( set_flag(PIPE_V, PIPE_MTE2, EVENT_ID0);
 for (int i = 0; i < n; ++i) {
     wait_flag(PIPE_V, PIPE_MTE2, EVENT_ID0);
     set_flag(PIPE_V, PIPE_MTE2, EVENT_ID0);
 }
+wait_flag(PIPE_V, PIPE_MTE2, EVENT_ID0);)",
     "After a loop, wait once for every flag that was primed before it."},

    {rule::kDeadlock, Severity::Error, "No pipe of any core can move.",
     "A wait stalls its pipe until the signal comes, and everything queued behind it waits too. If the "
     "signal is never sent, or is itself queued behind a wait, the device hangs until the host times out. "
     "The finding shows each blocked pipe, its wait and who could have signalled. A wait for another device "
     "is not a deadlock; it makes the kernel incomplete.",
     R"(+set_flag(PIPE_V, PIPE_MTE2, EVENT_ID0);
 wait_flag(PIPE_V, PIPE_MTE2, EVENT_ID0);
 TLOAD(a, src);)",
     "Make sets and waits balance on every path: prime a loop's backward flags before it, and give both "
     "sides of a cross-core flag the same trip count."},

    {rule::kQueueProtocol, Severity::Error, "A queue of Ascend C is not used in its order.",
     "A buffer goes round by `AllocTensor`, `EnQue`, `DeQue` and `FreeTensor`, and these calls set and wait "
     "for "
     "the flags. A queue that has no free buffer spins for ever, and one that is empty hands out no tensor. "
     "The rule also covers a tensor that is used or freed after `FreeTensor`, more tensors in a queue than "
     "its "
     "depth, and a queue without `InitBuffer`. A tensor that is never freed, and is not missed, is a "
     "warning.",
     R"( // In Ascend C.
 for (int i = 0; i < 2; ++i) {
     LocalTensor<float> tile = queue.AllocTensor<float>();
     DataCopy(tile, x[64 * i], 64);
     queue.EnQue(tile);
     tile = queue.DeQue<float>();
+    queue.FreeTensor(tile);
 })",
     "Give each `AllocTensor` one `FreeTensor`, after the tensor's last use, and each `EnQue` one `DeQue`."},

    {rule::kFifoProtocol, Severity::Error, "The two ends of a `TPipe` do not keep to its protocol.",
     "A `TPipe` is a ring of slots. The producer signals each slot that it fills, and the consumer returns "
     "credits for those that it has finished with. A missing credit may go unnoticed until the ring wraps, "
     "so short inputs pass and long ones hang. The rule covers slots that are never freed, pushes and pops "
     "whose counts disagree, ends that declare different rings, and illegal slot numbers. "
     "`TPipe<..., 8, 8>` alone is no fault.",
     R"( // One cube core and two vector cores.
 using Fifo = TPipe<0, Direction::DIR_C2V, 4096, 2>;
 using Slot = decltype(src);
 constexpr auto kSplit = TileSplitAxis::TILE_UP_DOWN;
 Fifo fifo(out, 0, 0);
 for (int i = 0; i < 4; ++i) {
 #ifdef __DAV_CUBE__
     TALLOC<Fifo, Slot, kSplit>(fifo, dst);
     TPUSH<Fifo, Slot, kSplit>(fifo, dst);
 #else
     TPOP<Fifo, Slot, kSplit>(fifo, src);
-    TFREE<Fifo, kSplit>(fifo);
+    TFREE<Fifo, Slot, kSplit>(fifo, src);
 #endif
 })",
     "Pop once for every push and free once for every pop, on each vector core that takes part. A slot that "
     "was popped as a `GlobalTensor` must be freed with `TFREE(pipe, slot)`."},

    {rule::kStaleCache, Severity::Error,
     "Scalar GM traffic needs a `dcci`, or two cores write one cache line.",
     "Plain pointers to GM go through a write-back cache of 64-byte lines, one cache to a core, which is "
     "coherent neither with other cores nor with the transfer pipes. A store stays in it until `dcci` "
     "writes the line back, and a load sees the old line until `dcci` drops it. A line is written back "
     "whole, so two cores that write different words of it lose data even with `dcci`.",
     R"( out[0] = 1.0f;
+dcci(out, cache_line_t::SINGLE_CACHE_LINE);
+dsb(DSB_DDR);
 pipe_barrier(PIPE_ALL);
 TLOAD(a, dst);)",
     "Publish with `dcci` and then `dsb`. Run `dcci` before reading a line again that another unit wrote. "
     "Give each core lines of its own."},

    {rule::kOperandOverlap, Severity::Error,
     "The operands of one instruction overlap in a way that it does not allow.",
     "A vector instruction may work exactly in place, but not on operands that are shifted against each "
     "other. Instructions of several steps, such as `TFMOD`, read a source again after they have written "
     "dst or tmp, and cannot work in place at all. No flag helps, and the device silently gives wrong "
     "values.",
     R"( TASSIGN(a, 0x0);
-TASSIGN(c, 0x20);
+TASSIGN(c, 0x8000);
 TADD(c, a, a);)",
     "Give dst and tmp memory of their own."},

    {rule::kLiveTileOverwritten, Severity::Warning,
     "A tile is read after another tile, which is no view of it, overwrote what it held.",
     "`TASSIGN` checks nothing, so two tiles that are in use at once can be given the same bytes. Every "
     "access "
     "may be in order, and the numbers are still wrong. Views and results in place are not reported: it "
     "takes two "
     "tiles that overlap at one end, or that each have a value which is read under their own name.",
     R"( TEXPANDS(a, 3.0f);
-TASSIGN(b, 0x0);
 pipe_barrier(PIPE_V);
 TEXPANDS(b, 1.0f);
 pipe_barrier(PIPE_V);
 TADD(c, a, b);)",
     "Give each tile that is in use its own bytes. Make a view with `TSUBVIEW` or `TRESHAPE`."},

    {rule::kInvalidInstruction, Severity::Error,
     "The core lacks the pipe, or the target rejects the shape or type.",
     "A vector core has the pipes S, V, MTE2 and MTE3; a cube core has S, M, MTE1, MTE2, FIX and, on a2a3, "
     "MTE3. Naming any other hangs or faults. Many limits on shapes are asserted only in debug builds of "
     "the device library; otherwise the result is silently wrong.\n\nThe rule also covers an instruction "
     "that "
     "ignores a layout or pitch which its operand declares. A matmul packs its result for the valid rows of "
     "its left "
     "factor, whatever the accumulator's shape; `TFILLPAD` takes every tile for row-major; and a transfer "
     "takes the "
     "elements of a row or column to be adjacent in GM. On a2a3 most tile instructions also need the vector "
     "mask in "
     "normal mode, with all lanes on.",
     R"( // A vector core.
-pipe_barrier(PIPE_FIX);
+pipe_barrier(PIPE_MTE3);)",
     "Guard each core's code with `__DAV_VEC__` or `__DAV_CUBE__`, and keep to the limit that the finding "
     "names."},

    {rule::kUnfinishedStore, Severity::Error,
     "A store is in flight at exit, under a runtime that does not drain.",
     "simpler reports a task as complete as soon as `kernel_entry` returns, and a task that depends on it "
     "may then read GM before the store has landed. A stand-alone launch drains its pipes, so the rule does "
     "not apply to `__global__` kernels.",
     R"( // In a kernel_entry.
 TEXPANDS(a, 1.0f);
 pipe_barrier(PIPE_ALL);
 TSTORE(dst, a);
+set_flag(PIPE_MTE3, PIPE_S, EVENT_ID7);
+wait_flag(PIPE_MTE3, PIPE_S, EVENT_ID7);)",
     "End with a flag from the storing pipe (MTE3 or FIX) to S, or with `pipe_barrier(PIPE_ALL)`."},

    {rule::kRedundantSync, Severity::Note,
     "A flag or barrier orders nothing that is needed, or more than is.",
     "Pipes that wait for each other cannot overlap their work. `PIPE_ALL` drains every pipe and stops "
     "issue, where a flag would hold up only one. The rule is looked for only with `--advise`, and gives "
     "the cycles that the change saves.",
     R"( TLOAD(a, src);
-pipe_barrier(PIPE_ALL);
 TEXPANDS(b, 1.0f);)",
     "Remove it, or narrow it as the finding says."},

    {rule::kDmaWorkspace, Severity::Warning, "The kernel asks for a DMA workspace that it may not get.",
     "Asynchronous copies need a workspace from the runtime. aicsim supplies that of SDMA on both targets. "
     "Any other kind is null, and a kernel that then returns early has not been judged on its real path. On "
     "a5, simpler's device runtime refuses the SDMA workspace as well, which aicsim says in a note.",
     R"( // In a kernel_entry.
-auto* workspace = get_dma_workspace(args, DMA_WORKSPACE_URMA);
+auto* workspace = get_dma_workspace(args, DMA_WORKSPACE_SDMA);
 if (workspace == nullptr) return;
 TLOAD(a, src);)",
     "Ask for the SDMA workspace, or test the other path on a device."},

    {rule::kHostPointer, Severity::Warning, "A kernel is given a pointer to the host's own memory.",
     "A device cannot reach the memory of a vector, an array, aclrtMallocHost or a tensor on the CPU, unless "
     "the host has registered it. aicsim runs the launch, but cannot judge the bounds of such memory. It "
     "warns only in a program that also allocates device memory.",
     R"( // In host code. `values` is a std::vector, and `x` is from aclrtMalloc.
-scale<<<1, nullptr, stream>>>(out, values.data());
+aclrtMemcpy(x, bytes, values.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE);
+scale<<<1, nullptr, stream>>>(out, x);)",
     "Copy the data to device memory, and pass that."},

    {rule::kNonFinite, Severity::Error, "An instruction makes a NaN or an infinity.",
     "Only `--trap nan` looks for this. It reports the first instruction that makes a NaN from operands that "
     "had none, or an infinity from finite ones, and the first store to GM that then holds one. It is a "
     "warning if there is no such store. An infinity that the kernel passes as a scalar or pads with does "
     "not count.",
     R"( // With --trap nan.
 TEXPANDS(a, 0.0f);  // the sum of squares of a row of zeros
 pipe_barrier(PIPE_V);
+TADDS(a, a, 1e-6f);
+pipe_barrier(PIPE_V);
 TRSQRT(b, a);)",
     "Look at the operands with --show, and guard the division, logarithm or conversion."},

    {"failed-launch", Severity::Warning, "With some invented inputs the kernel crashes or does not end.",
     "`aicsim check` launches a kernel with many invented sizes and indices. If one launch divides by zero, "
     "follows a wild pointer or runs on without end, while others run the same lines to the finish, the "
     "input may be one that never occurs. The finding names it.",
     R"( // n may be 0.
+if (n == 0) return;
 TLOAD(a, src);
 TASSIGN(b, 4096 * (16 / n > 1));)",
     "Guard against the input, or declare the range of real inputs in aicsim.json."},
    {rule::kUncheckedEntry, Severity::Warning, "The file has an entry that this build does not compile.",
     "`aicsim check` launches the entries that the compiler gives it. One that stands under a macro which is "
     "not "
     "defined, or a template that nothing instantiates, is not among them, so a clean result says nothing of "
     "it.",
     R"( // Beside another entry.
 template <int kRows> __global__ AICORE void second() { set_mask_norm(); }
+template __global__ AICORE void second<8>();)",
     "Give the macro with -D or under `define` in aicsim.json, or instantiate the template."},
}};

}  // namespace

std::span<const RuleEntry> rule_catalogue() {
    return kRules;
}

const RuleEntry* find_rule(std::string_view name) {
    const auto* found = std::ranges::find(kRules, name, &RuleEntry::name);
    return found == kRules.end() ? nullptr : found;
}

}  // namespace aicsim::traces
