#include "models/execution/uncomputed.hpp"

#include <fmt/format.h>

#include <boost/icl/interval_set.hpp>

#include "isa/numbers/values.hpp"

namespace aicsim::models {
namespace {

using isa::Access;
using isa::Space;
using Span = boost::icl::right_open_interval<uint64_t>;

constexpr uint64_t kAddressesOfAnActor = uint64_t{1} << 31U;

// On-chip memories get addresses above those of the host, so that one set holds them all.
uint64_t base_of(ActorId actor, Space space) {
    return uint64_t{1} << 63U | static_cast<uint32_t>(actor) * kAddressesOfAnActor |
           uint64_t{isa::index_of(space)} << 27U;
}

uint64_t base_of(const CoreView& core, Space space) {
    if (space == Space::Gm) return 0;
    return base_of(core.owner[isa::index_of(space)], space == Space::SecondUb ? Space::Ub : space);
}

Span span_of(const CoreView& core, const isa::Region& region) {
    const uint64_t base = base_of(core, region.space());
    return {base + region.begin(), base + region.end()};
}

// What such an instruction computes goes to the kernel's code, not only to memory.
bool answers_the_kernel(const isa::Instruction& instruction) {
    return instruction.pipe == isa::Pipe::S ||
           std::ranges::none_of(instruction.accesses, [](const Access& a) { return a.writes(); });
}

// Whatever the keys, sorting gives indices that are in range and distinct, which stale bytes are not.
bool may_give_indices(const Instruction& instruction) {
    const auto* work = std::get_if<isa::VectorWork>(&instruction.work);
    return work != nullptr && std::ranges::any_of(work->passes, [](const isa::VectorPass& pass) {
               using enum isa::VectorOp;
               return pass.op == Sort || pass.op == Merge || pass.op == Gather;
           });
}

}  // namespace

// A stream of stores only lengthens the latest span, which joins the set when that is asked for.
class Uncomputed::Bytes {
public:
    using Set = boost::icl::interval_set<uint64_t, std::less, Span>;

    void add(const Span& span) {
        if (span.lower() >= latest_.lower() && span.lower() <= latest_.upper()) {
            latest_ = {latest_.lower(), std::max(latest_.upper(), span.upper())};
        } else {
            all();
            latest_ = span;
        }
    }

    [[gnu::noinline]] Set& all() {
        const Span latest = std::exchange(latest_, {});
        if (!boost::icl::contains(set_, latest)) set_.add(latest);
        return set_;
    }

private:
    Set set_;
    Span latest_;
};

Uncomputed::Uncomputed() : bytes_(std::make_unique<Bytes>()) {}
Uncomputed::~Uncomputed() = default;

bool Uncomputed::is_worth_computing(const isa::Instruction& instruction) {
    if (answers_the_kernel(instruction) || instruction.add_indexed_accesses) return true;
    return std::ranges::all_of(instruction.accesses, [](const Access& access) {
        const bool holds_indices = isa::is_integer(access.type) && isa::size_of(access.type) >= 4 &&
                                   access.region.space() != Space::L0C;
        return holds_indices || access.role != Access::Role::Data ||
               access.region.bytes() <= isa::kRepeatBytes;
    });
}

// Generated kernels work out their indices in floats, from constants.
bool Uncomputed::may_compute(const isa::Instruction& instruction) const {
    return (makes_up_values_ && instruction.pipe == isa::Pipe::V) || is_worth_computing(instruction);
}

void Uncomputed::refuse(const isa::Instruction& instruction) {
    throw isa::Unsupported(fmt::format("`{}` needs a value that --values off skipped: run with --values on",
                                       instruction.mnemonic));
}

void Uncomputed::miss(const isa::Instruction& instruction) {
    if (!makes_up_values_) refuse(instruction);
    if (first_made_up_ == 0) first_made_up_ = instruction.site;
}

bool Uncomputed::feeds(const CoreView& core, const isa::Instruction& instruction) const {
    return std::ranges::any_of(instruction.accesses, [&](const Access& access) {
        return access.kind != Access::Kind::Write && access.role == Access::Role::Data &&
               !access.region.empty() && boost::icl::intersects(bytes_->all(), span_of(core, access.region));
    });
}

bool Uncomputed::stand_in(const CoreView& core, const isa::Instruction& instruction) {
    if (stand_ins_ == nullptr || instruction.pipe != isa::Pipe::S || instruction.accesses.size() != 1)
        return false;
    const Access& access = instruction.accesses.front();
    if (access.writes() || access.region.space() != Space::Ub || !isa::is_float(access.type)) return false;
    // Thirds have bits all through their mantissa, and these fit any format of 16 bits.
    const uint64_t number = stand_ins_->given++;
    const auto bits =
        std::bit_cast<uint32_t>(stand_ins_->sign * static_cast<float>(1000 + 99 * (number % 512)) / 3);
    isa::store_element(access.type, core.memory.at(Space::Ub, access.region.begin()), 0,
                       isa::convert_value(access.type, isa::Type::F32, bits));
    return true;
}

// A stand-in can come back as the scalar operand of any work on floats.
bool Uncomputed::may_derive_from_stand_in(const isa::Instruction& instruction) const {
    return stand_ins_ != nullptr && stand_ins_->given > 0 &&
           (instruction.pipe == isa::Pipe::S || instruction.pipe == isa::Pipe::V) &&
           std::ranges::any_of(instruction.accesses, &Access::writes) &&
           std::ranges::any_of(instruction.accesses, isa::is_float, &Access::type);
}

[[gnu::noinline]] bool Uncomputed::admit(const CoreView& core, const isa::Instruction& instruction) {
    if (may_derive_from_stand_in(instruction)) {
        skip(core, instruction);
        return false;
    }
    if (!may_compute(instruction) || feeds(core, instruction)) {
        if (stand_in(core, instruction)) return true;
        if (answers_the_kernel(instruction)) miss(instruction);
        skip(core, instruction);
        return makes_up_values_ && (is_worth_computing(instruction) || may_give_indices(instruction));
    }
    for (const Access& access : instruction.accesses) {
        if (!access.writes() || access.role != Access::Role::Data || access.region.empty() ||
            !boost::icl::intersects(bytes_->all(), span_of(core, access.region)))
            continue;
        ++version_;
        const uint64_t base = base_of(core, access.region.space());
        access.region.for_each_run([&](uint64_t address, uint64_t bytes) {
            bytes_->all().subtract(Span(base + address, base + address + bytes));
        });
    }
    return true;
}

void Uncomputed::skip(const CoreView& core, const isa::Instruction& instruction) {
    for (const Access& access : instruction.accesses) {
        if (access.writes() && !access.region.empty()) bytes_->add(span_of(core, access.region));
    }
}

void Uncomputed::forget(const CoreView& core) {
    const uint64_t first = base_of(core.actor, Space::Gm);
    bytes_->all().subtract(Span(first, first + kAddressesOfAnActor));
}

}  // namespace aicsim::models
