// out-of-bounds, ub-misaligned and misaligned: addresses that the hardware refuses.
#include <fmt/format.h>

#include "models/execution/reach.hpp"
#include "sim/checkers/tile_overruns.hpp"

namespace aicsim::sim {
namespace {

using isa::Access;
using isa::Pipe;
using isa::Space;
using models::Step;

std::string_view device_code_for_misalignment(Pipe pipe, Space space) {
    if (pipe == Pipe::V) return " (errcode 0x800 on the device)";
    const bool moves = pipe == Pipe::Mte1 || pipe == Pipe::Mte2 || pipe == Pipe::Mte3;
    return moves && space != Space::Gm ? " (errcode 0x10000 on the device)" : "";
}

bool is_aligned(const Access& access) {
    return (access.region.begin() & (access.alignment - 1U)) == 0;
}

class AddressChecker : public Checker {
public:
    using Checker::Checker;

    [[nodiscard]] models::Interest interest() const override {
        return {.accesses = models::Interest::Accesses::Any};
    }

    void on_step(const Step& step) override {
        for (const Access& access : step.instruction.accesses) {
            if (!is_aligned(access) && !access.region.empty()) report_misaligned(step, access);
            if (step.skipped && !models::can_touch(step.core, context_.target, context_.gm, access.region)) {
                if (!overruns_.take(step, access)) report_unreachable(step, access);
            } else if (access.region.space() == Space::Gm) {
                if (context_.gm.has_shapes()) compare_with_shape(step, access);
            } else if (access.region.end() > first_reserved_ && access.region.space() == Space::Ub) {
                check_reserved_ub(step, access);
            }
        }
    }

    void finish() override { overruns_.report(); }

private:
    [[gnu::noinline]] void compare_with_shape(const Step& step, const Access& access) {
        const models::Buffer* buffer = context_.gm.owner(access.region.begin());
        if (buffer == nullptr || !buffer->bytes_of_shape ||
            access.region.end() <= buffer->address + *buffer->bytes_of_shape)
            return;
        context_.log.add({isa::rule::kOutOfBounds, step.instruction.site, 0, -1}, [&](Finding& finding) {
            finding.severity = Severity::Warning;
            finding.message = fmt::format("{} past the {} bytes that its shape holds", subject(step, access),
                                          *buffer->bytes_of_shape);
            locate(step, access, finding);
            finding.notes.push_back(fmt::format(
                "it may be a view of a larger buffer; --arg {}.bytes=N gives that size", buffer->name));
            finding.fix = "limit the valid shape to the tensor's";
        });
    }

    [[gnu::noinline]] void check_reserved_ub(const Step& step, const Access& access) {
        const models::Build& build = context_.task_of(step.core).build;
        const isa::Architecture& target = step.core.target();
        const uint64_t usable = first_reserved_ + (build.frees_vector_stack ? target.vector_stack_bytes : 0) +
                                (build.frees_api_scratch ? target.api_scratch_bytes : 0);
        if (access.region.end() <= usable) return;
        context_.log.add({isa::rule::kOutOfBounds, access.assigned_at, 0, -2}, [&](Finding& finding) {
            finding.severity = Severity::Warning;
            finding.message =
                fmt::format("{} in the top of UB, which the compiler reserves from {} KiB up on {}",
                            subject(step, access), usable / 1024, target.name);
            locate(step, access, finding);
            finding.fix = fmt::format(
                "let the tile end by {:#x}, or build with --cce-disable-vf-stack-reserved-ubuf and "
                "--cce-disable-asc-reserved-ubuf",
                usable);
        });
    }

    [[nodiscard]] std::string subject(const Step& step, const Access& access) const {
        return fmt::format("{} {} {}", Citations::instruction(step.instruction),
                           access.writes() ? "writes" : "reads",
                           context_.cite.operand(step.instruction, access.operand, access.region));
    }

    void locate(const Step& step, const Access& access, Finding& finding) const {
        const Citations& cite = context_.cite;
        finding.locations = {
            cite.at(step.instruction, cite.access(step.instruction.pipe, access.writes(), access.region))};
        if (access.assigned_at != 0 && access.assigned_at != step.instruction.site) {
            finding.locations.push_back(
                cite.at({access.assigned_at, "TASSIGN"}, "the address is assigned here"));
        }
        finding.notes.push_back(fmt::format("first on {}", step.core.name));
        finding.depends_on_data = access.region.space() == Space::Gm;
    }

    [[gnu::cold]] void report_misaligned(const Step& step, const Access& access) {
        const Space space = access.region.space();
        const bool in_ub = space == Space::Ub || space == Space::SecondUb;
        const std::string_view rule = in_ub ? isa::rule::kUbMisaligned : isa::rule::kMisaligned;
        context_.log.add({rule, step.instruction.site, access.assigned_at, access.operand}, [&](Finding&
                                                                                                    finding) {
            const uint64_t address = access.region.begin();
            const std::string where =
                space == Space::Gm ? "an address" : fmt::format("{} address {:#x},", name(space), address);
            finding.message =
                fmt::format("{} at {} {} bytes past a {}-byte boundary{}", subject(step, access), where,
                            address % access.alignment, access.alignment,
                            device_code_for_misalignment(step.instruction.pipe, space));
            locate(step, access, finding);
            finding.fix = fmt::format("use an address that is a multiple of {}", access.alignment);
            if (step.instruction.pipe == Pipe::V) {
                finding.fix +=
                    "; to work on a column slice, first copy it to an aligned tile with TEXTRACT or TTRANS";
            }
        });
    }

    [[gnu::cold]] void report_unreachable(const Step& step, const Access& access) {
        const Space space = access.region.space();
        const bool exists = space == Space::Gm || step.core.reaches(space);
        const std::string_view rule = exists ? isa::rule::kOutOfBounds : isa::rule::kInvalidInstruction;
        context_.log.add(
            {rule, step.instruction.site, access.assigned_at, access.operand}, [&](Finding& finding) {
                locate(step, access, finding);
                if (!exists) {
                    finding.message = fmt::format("{} in {}, which this {} core cannot reach",
                                                  subject(step, access), name(space), name(step.core.kind));
                    finding.fix =
                        "guard the code with __DAV_VEC__ or __DAV_CUBE__, or launch it with the right --core";
                } else if (space == Space::Gm) {
                    describe_gm(step, access, finding);
                } else {
                    const uint64_t capacity = context_.target.capacity[isa::index_of(space)];
                    finding.message =
                        fmt::format("{} past the end of {}, which holds {:#x} bytes on {}",
                                    subject(step, access), name(space), capacity, name(context_.target.arch));
                    finding.fix =
                        finding.locations.front().api_call.empty()
                            ? fmt::format("place the tile lower or make it smaller, so that it ends by {:#x}",
                                          capacity)
                            : fmt::format(
                                  "lower the count or the offset, or ask `InitBuffer` for less: all buffers "
                                  "together must end by {:#x}",
                                  capacity);
                }
            });
    }

    void describe_gm(const Step& step, const Access& access, Finding& finding) const {
        const models::Buffer* buffer = context_.gm.owner(access.region.begin());
        std::string where = "far past its start";
        if (buffer == nullptr) {
            where = "outside every buffer";
        } else if (access.region.begin() < buffer->address) {
            where = "before its start";
        } else if (buffer->size) {
            where = fmt::format("past its end: it holds {} bytes",
                                std::min(*buffer->size, buffer->host.bytes_asked));
        }
        finding.message = fmt::format("{} {}", subject(step, access), where);
        finding.fix = fmt::format("check the offset, and limit the {} to the elements that are left",
                                  finding.locations.front().api_call.empty() ? "valid shape" : "count");
    }

    TileOverruns overruns_{context_};
    uint64_t first_reserved_ = context_.target.capacity[isa::index_of(Space::Ub)] -
                               isa::architecture_of(context_.target.arch).vector_stack_bytes -
                               isa::architecture_of(context_.target.arch).api_scratch_bytes;
};

const CheckerRegistration<AddressChecker> kRegistered;

}  // namespace
}  // namespace aicsim::sim
