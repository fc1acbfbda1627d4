// out-of-bounds and host-pointer: memory that a host program should not have passed, and its padding.
#include <fmt/format.h>

#include "sim/checkers/checker.hpp"

namespace aicsim::sim {
namespace {

class HostMemoryChecker : public Checker {
public:
    using Checker::Checker;

    [[nodiscard]] models::Interest interest() const override {
        using enum models::Interest::Accesses;
        return {.accesses = context_.gm.has_host_uses() ? ToGm : None};
    }

    void on_step(const models::Step& step) override {
        for (const isa::Access& access : step.instruction.accesses) {
            const bool is_made =
                !step.skipped && access.region.space() == isa::Space::Gm && !access.region.empty();
            if (const models::Buffer* buffer = is_made ? context_.gm.owner(access.region.begin()) : nullptr)
                judge(step, access, *buffer);
        }
    }

private:
    using Standing = models::HostUse::Standing;

    struct Complaint {
        std::string_view rule;
        Severity severity;
        std::string what;
        std::string_view fix;
    };

    static Complaint complaint_about(const models::HostUse& use) {
        switch (use.standing) {
            case Standing::HostsOwn:
                return {isa::rule::kHostPointer, Severity::Warning,
                        ", which is the host's own memory and out of a device's reach",
                        "copy the data to device memory, and pass that"};
            case Standing::Freed:
                return {isa::rule::kOutOfBounds, Severity::Error, ", which aclrtFree has freed",
                        "free the memory only after the last launch that uses it has been synchronised"};
            case Standing::Cached:
                return {isa::rule::kOutOfBounds, Severity::Warning,
                        ", whose tensor was freed, so the next tensor may be given the same bytes",
                        "keep a reference to the tensor until the kernel has been launched"};
            case Standing::Allocated:
                break;
        }
        return {isa::rule::kOutOfBounds, Severity::Warning,
                fmt::format(" past its {} bytes, into the allocator's padding", use.bytes_asked),
                "limit the valid shape to the elements that are left"};
    }

    void judge(const models::Step& step, const isa::Access& access, const models::Buffer& buffer) {
        const models::HostUse& use = buffer.host;
        const bool writes_padding = access.writes() && access.region.end() - buffer.address > use.bytes_asked;
        if (use.standing == Standing::Allocated && !writes_padding) return;
        // Once for each buffer, at the first line that touches it.
        const isa::SiteId site =
            first_sites_.try_emplace(buffer.address, step.instruction.site).first->second;
        const Complaint complaint = complaint_about(use);
        context_.log.add({complaint.rule, site, 0, -3}, [&](Finding& finding) {
            finding.severity = complaint.severity;
            finding.message = fmt::format("{} {} `{}`{}", Citations::instruction(step.instruction),
                                          access.writes() ? "writes" : "reads", buffer.name, complaint.what);
            finding.locations = {context_.cite.at(
                step.instruction,
                context_.cite.access(step.instruction.pipe, access.writes(), access.region))};
            finding.depends_on_data = true;
            finding.fix = complaint.fix;
        });
    }

    std::map<uint64_t, isa::SiteId> first_sites_;
};

const CheckerRegistration<HostMemoryChecker> kRegistered;

}  // namespace
}  // namespace aicsim::sim
