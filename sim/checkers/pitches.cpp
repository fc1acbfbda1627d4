// invalid-instruction: fractals in L0A, L0B or L0C are written at one pitch and read at another. The cube
// packs its operands for m, k and n, whatever their tiles declare.
#include <fmt/core.h>

#include "sim/checkers/checker.hpp"

namespace aicsim::sim {
namespace {

using isa::Access;
using isa::Space;

struct Packed {
    Space space;
    uint64_t begin, end;
    Access::Pitch pitch;
    Mention instruction;
    int operand;

    [[nodiscard]] bool overlaps(const Packed& other) const {
        return space == other.space && begin < other.end && other.begin < end;
    }
    [[nodiscard]] bool is_as_declared() const { return pitch.used == pitch.declared; }
};

class PitchChecker : public Checker {
public:
    using Checker::Checker;

    [[nodiscard]] models::Interest interest() const override { return {.issues = {isa::Opcode::Data}}; }

    void on_issue(const models::CoreView& core, const isa::Instruction& instruction) override {
        if (core.kind != isa::CoreKind::Cube) return;
        for (const Access& access : instruction.accesses) {
            const isa::Region& bytes = access.region;
            if (bytes.space() != Space::L0A && bytes.space() != Space::L0B && bytes.space() != Space::L0C)
                continue;
            const Packed now{bytes.space(), bytes.begin(), bytes.end(),
                             access.pitch,  instruction,   access.operand};
            std::vector<Packed>& written = written_[core.actor];
            if (access.writes()) {
                if (access.role != Access::Role::Data) continue;
                std::erase_if(written, [&](const Packed& earlier) { return earlier.overlaps(now); });
                if (now.pitch.used != 0) written.push_back(now);
            } else if (now.pitch.used != 0) {
                for (const Packed& earlier : written) {
                    if (earlier.pitch.used != now.pitch.used && earlier.overlaps(now))
                        weigh(earlier, now, access);
                }
            }
        }
    }

    void on_core_gone(const models::CoreView& core) override { written_.erase(core.actor); }

private:
    // "16 rows". Only a2a3's left factor has its strips along k.
    [[nodiscard]] std::string lines(const Access& access, uint16_t fractals) const {
        constexpr size_t kLinesOfFractal = 16;
        const Space space = access.region.space();
        if (space == Space::L0A && isa::architecture_of(context_.target.arch).left_factor_is_by_rows)
            return fmt::format("{} columns", fractals * isa::kBlockBytes / isa::size_of(access.type));
        return fmt::format("{} {}", fractals * kLinesOfFractal, space == Space::L0B ? "columns" : "rows");
    }

    [[gnu::cold]] void weigh(const Packed& write, const Packed& read, const Access& access) {
        // Two tiles of different shapes over the same bytes.
        if (write.is_as_declared() && read.is_as_declared()) return;
        context_.spoiled_reads.insert(read.instruction.site);
        const bool blames_write =
            read.is_as_declared() || (!write.is_as_declared() && write.pitch.declared != 0);
        const Packed& odd = blames_write ? write : read;
        const Packed& other = blames_write ? read : write;
        context_.log.add(
            {isa::rule::kInvalidInstruction, odd.instruction.site, 0, -1}, [&](Finding& finding) {
                const Citations& cite = context_.cite;
                const auto label = [&](const Packed& one) {
                    return fmt::format("{} at a pitch of {}", &one == &write ? "writes" : "reads",
                                       lines(access, one.pitch.used));
                };
                const std::string tile = cite.operand(odd.instruction, odd.operand, access.region);
                finding.message =
                    fmt::format("{} takes {} to be packed for {}, but {} {}",
                                Citations::instruction(odd.instruction), tile, lines(access, odd.pitch.used),
                                Citations::instruction(other.instruction), label(other));
                finding.locations = {cite.at(odd.instruction, label(odd)),
                                     cite.at(other.instruction, label(other))};
                if (odd.pitch.declared != 0) {
                    finding.notes = {fmt::format(
                        "the instruction goes by the valid shape, and ignores the {} that {} declares",
                        lines(access, odd.pitch.declared), tile)};
                }
                finding.fix = access.region.space() == Space::L0C
                                  ? "use a TileAccCompact with the valid rows of the left factor throughout, "
                                    "and give each band of rows a tile of its own"
                                  : "use a TileLeftCompact or TileRightCompact with the valid shape that the "
                                    "matmul is given";
            });
    }

    PerActor<std::vector<Packed>> written_;
};

const CheckerRegistration<PitchChecker> kRegistered;

}  // namespace
}  // namespace aicsim::sim
