#include "sim/values/nan_trap.hpp"

#include <fmt/format.h>

#include <cmath>

#include "aicsim/options.hpp"
#include "isa/numbers/values.hpp"

namespace aicsim::sim {
namespace {

bool computes(isa::Pipe pipe) {
    return pipe == isa::Pipe::V || pipe == isa::Pipe::M || pipe == isa::Pipe::Fix;
}

// Such as " [2, 5]"; empty for an operand that is no tile.
std::string element_of(const std::vector<isa::Tile>& tiles, const isa::Access& access, uint64_t address) {
    const auto tile = std::ranges::find(tiles, access.operand, &isa::Tile::operand);
    for (int64_t row = 0; tile != tiles.end() && row < tile->valid_rows; ++row) {
        for (int64_t column = 0; column < tile->valid_cols; ++column) {
            if (tile->address_of(row, column) == address) return fmt::format(" at [{}, {}]", row, column);
        }
    }
    return {};
}

}  // namespace

NanTrap::Oddity NanTrap::oddity_of(isa::Type type, uint64_t bits) {
    if (!isa::is_float(type) || isa::bits_of(type) < 8) return Oddity::None;
    const double value = isa::decode_float(type, bits);
    return std::isnan(value) ? Oddity::Nan : std::isinf(value) ? Oddity::Infinity : Oddity::None;
}

models::CallWatcher::Wish NanTrap::on_call(const models::CoreView& /*core*/, std::string_view /*mnemonic*/,
                                           isa::SiteId /*site*/) {
    return is_stored_ ? Wish::Ignore : Wish::Watch;
}

void NanTrap::on_instruction(const models::CoreView& core, std::span<const abi::Operand> operands,
                             isa::Instruction& instruction) {
    // A gather only moves what is there, and its accesses are not known yet.
    if (!instruction.execute || instruction.add_indexed_accesses) return;
    Watched watched{
        instruction, instruction.pipe, {instruction.accesses.begin(), instruction.accesses.end()}};
    watched.core = core.full_name;
    watched.task = core.task;
    watched.trip = trips_[{core.actor, instruction.site}];
    if (!instruction.hidden) ++trips_[{core.actor, instruction.site}];
    for (int i = 0; i < std::ssize(operands); ++i) {
        const abi::Operand& operand = operands[i];
        if (operand.kind == abi::Operand::Kind::Scalar)
            watched.given = std::max(watched.given, oddity_of(operand.type, operand.bits));
        if (operand.kind != abi::Operand::Kind::Tile) continue;
        watched.tiles.push_back({*operand.tile, i});
        const auto* work = std::get_if<isa::VectorWork>(&instruction.work);
        const bool fills = work != nullptr &&
                           std::ranges::count(work->passes, isa::VectorOp::Fill, &isa::VectorPass::op) > 0;
        if (fills && operand.tile->pad > isa::index_of(pto::PadValue::Zero))
            watched.given = std::max(watched.given, Oddity::Infinity);
    }
    instruction.execute = [this, watched = std::move(watched), execute = std::move(instruction.execute)](
                              const isa::Memory& memory) { run(watched, execute, memory); };
}

NanTrap::Sighting NanTrap::worst_in(const Watched& watched, bool written, const isa::Memory& memory) {
    Sighting worst;
    for (const isa::Access& access : watched.accesses) {
        if (access.writes() != written || access.role != isa::Access::Role::Data ||
            !isa::is_float(access.type))
            continue;
        const uint64_t width = isa::size_of(access.type);
        access.region.for_each_run([&](uint64_t begin, uint64_t bytes) {
            for (uint64_t at = begin; at + width <= begin + bytes && worst.oddity != Oddity::Nan;
                 at += width) {
                const Oddity oddity = oddity_of(
                    access.type, isa::load_element(access.type, memory.at(access.region.space(), at)));
                if (oddity > worst.oddity) worst = {oddity, &access, at};
            }
        });
    }
    return worst;
}

void NanTrap::run(const Watched& watched, const std::function<void(const isa::Memory&)>& execute,
                  const isa::Memory& memory) {
    const bool may_make = finding_ == nullptr && computes(watched.pipe) &&
                          !std::ranges::all_of(watched.accesses, &isa::Access::writes);
    const Oddity before =
        may_make ? std::max(watched.given, worst_in(watched, false, memory).oddity) : Oddity::Nan;
    execute(memory);
    const bool stores = std::ranges::any_of(watched.accesses, [](const isa::Access& access) {
        return access.writes() && access.region.space() == isa::Space::Gm;
    });
    if (before == Oddity::Nan && (finding_ == nullptr || !stores || is_stored_)) return;
    const Sighting after = worst_in(watched, true, memory);
    if (after.oddity > before) report_origin(watched, after);
    if (finding_ != nullptr && after.oddity != Oddity::None && after.access->region.space() == isa::Space::Gm)
        report_store(watched, after);
}

void NanTrap::report_origin(const Watched& watched, const Sighting& made) {
    const Citations& cite = context_.cite;
    context_.log.add({isa::rule::kNonFinite}, [&](Finding& finding) {
        finding.message = fmt::format(
            "{} makes {} in {}{} from operands that had none", Citations::instruction(watched.instruction),
            made.oddity == Oddity::Nan ? "a NaN" : "an infinity",
            cite.operand(watched.instruction, made.access->operand, made.access->region),
            element_of(watched.tiles, *made.access, made.address));
        finding.locations = {
            cite.at(watched.instruction, cite.access(watched.pipe, true, made.access->region))};
        finding.notes = {fmt::format("on {}, trip {}", watched.core, watched.trip)};
        finding.fix = fmt::format("look at its operands with --show {} --show-trip {}",
                                  finding.locations[0].line, watched.trip);
        finding.task_id = watched.task;
        finding_ = &finding;
    });
}

void NanTrap::report_store(const Watched& watched, const Sighting& stored) {
    is_stored_ = true;
    const models::Buffer& buffer = *context_.gm.owner(stored.address);
    const auto index = static_cast<int64_t>(stored.address - buffer.address) /
                       static_cast<int64_t>(isa::size_of(stored.access->type));
    const std::string end =
        fmt::format("{} first reaches GM here, in `{}[{}]`",
                    stored.oddity == Oddity::Nan ? "a NaN" : "an infinity", buffer.name, index);
    finding_->locations.insert(finding_->locations.begin() + 1, context_.cite.at(watched.instruction, end));
}

void NanTrap::finish() {
    if (finding_ == nullptr || is_stored_) return;
    finding_->severity = Severity::Warning;
    finding_->notes.emplace_back(
        "no NaN or infinity is stored to GM after it, though it may have spoiled other values");
}

}  // namespace aicsim::sim
