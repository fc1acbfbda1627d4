#include "sim/checkers/uninitialized_wording.hpp"

#include <fmt/format.h>

namespace aicsim::sim {
namespace {

using isa::Access;

std::string history(const TaintOrigin& origin) {
    if (origin.cause == Access::Role::Data) return "nothing has written";
    if (origin.spoiler.site == 0) return "lie past its valid shape";
    const std::string_view use = origin.cause == Access::Role::Padding     ? "filled with meaningless padding"
                                 : origin.cause == Access::Role::Temporary ? "used as its temporary"
                                                                           : "used as hidden scratch";
    return fmt::format("{} {}", Citations::instruction(origin.spoiler), use);
}

std::string remedy(const TaintOrigin& origin) {
    switch (origin.cause) {
        case Access::Role::Data:
            return "write the tile on every path before this line, or narrow its valid shape to what was "
                   "written";
        case Access::Role::Padding:
            if (origin.spoiler.site == 0)
                return "store only the valid part of the result, or clear the rest of the tile with "
                       "TFILLPAD";
            return "give the tile a PadValue, or narrow its valid shape to the data";
        case Access::Role::Temporary:
            return "give the temporary bytes of its own";
        case Access::Role::HiddenScratch:
            return "move the tile out of the bytes that the library uses as scratch";
    }
    return {};
}

}  // namespace

void describe(const TaintOrigin& origin, const TaintEscape& escape, const Citations& cite, Finding& finding) {
    const std::string_view end = escape.to_gm ? "GM" : "a scalar";
    finding.count = escape.count;
    finding.message = fmt::format(
        "{} reads bytes of {} that {}, and they reach {}", Citations::instruction(origin.reader),
        cite.operand(origin.reader, origin.read.operand, origin.read.region), history(origin), end);
    finding.locations = {cite.at(origin.reader, cite.access(origin.pipe, false, origin.read.region))};
    if (escape.sink.site != origin.reader.site) {
        finding.locations.push_back(cite.at(escape.sink, fmt::format("the result reaches {} here", end)));
    }
    if (origin.spoiler.site != 0)
        finding.locations.push_back(cite.at(origin.spoiler, "they are overwritten here"));
    finding.notes = {fmt::format("first on {}", escape.core)};
    finding.fix = finding.locations.front().api_call.empty()
                      ? remedy(origin)
                      : "write these bytes first, as with Duplicate, or read fewer; DataCopy moves whole "
                        "blocks of 32 bytes and drops a rest, while DataCopyPad takes any count";
    if (origin.cause == Access::Role::Padding) {
        finding.severity = Severity::Warning;
        finding.relied_on = "padding that nothing has written is read";
    }
    // Fresh device memory is often zero, so programs that rely on it work.
    if (origin.read.region.space() == isa::Space::Gm) {
        finding.severity = Severity::Warning;
        finding.notes.emplace_back(
            "device memory is not cleared as it is allocated, though aicsim gives zeros");
        finding.fix = "clear or fill the memory before the launch, as with aclrtMemset or torch.zeros";
    }
    // The cube works on whole fractals, so working kernels store such rows and ignore them later.
    if (origin.read.region.space() == isa::Space::L1 && escape.beside_defined_data) {
        finding.severity = Severity::Warning;
        finding.relied_on = "a matmul's spare rows or columns are stored beside its results";
        finding.notes.emplace_back(
            "only the result's rows or columns beyond those that were loaded are affected");
    }
}

}  // namespace aicsim::sim
