#include "isa/vector/mask_use.hpp"

#include <fmt/core.h>

#include <map>

#include "isa/control/registers.hpp"
#include "isa/vector/views.hpp"

namespace aicsim::isa {
namespace {

constexpr int64_t kLargestRepeatCount = 255;
constexpr int64_t kFewRepeats = 4;
constexpr uint64_t kAllLanes = ~uint64_t{0};

// The widest type decides how many elements a repeat holds.
int64_t lanes_of(const Call& call) {
    size_t bytes = std::max<size_t>(size_of(call.tile(0).type), 2);
    if (call.is_tile(1)) bytes = std::max(bytes, size_of(call.tile(1).type));
    return static_cast<int64_t>(kRepeatBytes / bytes);
}

struct MaskUse {
    bool sets_mode = false;       // else it needs the normal mode
    bool inherits_lanes = false;  // some repeat runs under the lanes that it finds
    bool writes_mask = true;      // and then switches all lanes on
};

constexpr MaskUse kSetsItsOwn{.sets_mode = true};

// Whole repeats, and then a tail under a mask.
MaskUse in_repeats(int64_t elements, int64_t lanes) {
    return {.inherits_lanes = elements >= lanes, .writes_mask = elements % lanes != 0};
}

MaskUse in_one_run(const Tile& tile, int64_t lanes, bool counts_ragged_rows) {
    const int64_t elements = int64_t{tile.valid_rows} * tile.valid_cols;
    const int64_t room =
        tile.static_valid_shape || tile.rows == 1 ? int64_t{tile.rows} * tile.cols : elements;
    const bool is_ragged = counts_ragged_rows && tile.cols > lanes && tile.cols % lanes != 0;
    return is_ragged || divide_up(room, lanes) > kLargestRepeatCount ? kSetsItsOwn
                                                                     : in_repeats(elements, lanes);
}

MaskUse row_by_row(const Tile& tile, int64_t lanes) {
    const int64_t repeats = tile.cols / lanes;
    const bool counts = (repeats > 1 && tile.rows * repeats < kFewRepeats) ||
                        (tile.rows <= repeats && tile.valid_cols % lanes != 0);
    return counts ? kSetsItsOwn : in_repeats(tile.valid_cols, lanes);
}

bool has_one_pitch(const Call& call) {
    return std::ranges::all_of(call.operands(), [&](const abi::Operand& operand) {
        return operand.kind != abi::Operand::Kind::Tile || operand.tile->cols == call.tile(0).cols;
    });
}

MaskUse of_two_tiles(const Call& call, int64_t lanes) {
    const Tile dst = call.tile(0);
    if (!has_one_pitch(call)) return in_repeats(dst.valid_cols, lanes);
    if (dst.rows <= kLargestRepeatCount && dst.cols < lanes) return {};
    const bool is_one_run = dst.valid_cols == dst.cols || dst.valid_rows == 1;
    return is_one_run ? in_one_run(dst, lanes, true) : row_by_row(dst, lanes);
}

MaskUse with_scalar(const Call& call, int64_t lanes) {
    const Tile dst = call.tile(0);
    const bool is_one_run =
        dst.rows == 1 || (dst.static_valid_shape && dst.valid_cols == dst.cols && has_one_pitch(call));
    return is_one_run ? in_one_run(dst, lanes, true) : row_by_row(dst, lanes);
}

MaskUse of_one_tile(const Call& call, int64_t lanes) {
    const Tile dst = call.tile(0);
    const bool is_one_run =
        dst.rows == 1 || (has_one_pitch(call) && (dst.valid_cols == dst.cols || dst.valid_rows == 1));
    return is_one_run ? in_one_run(dst, lanes, false) : row_by_row(dst, lanes);
}

MaskUse with_a_repeat_for_each_row(const Call& call, int64_t lanes) {
    const Tile dst = call.tile(0);
    const bool is_too_wide =
        dst.cols * dst.element_bytes() > kLargestRepeatCount * static_cast<int64_t>(kBlockBytes);
    return is_too_wide || dst.valid_cols / lanes > dst.valid_rows ? kSetsItsOwn
                                                                  : in_repeats(dst.valid_cols, lanes);
}

MaskUse with_one_row(const Call& call, int64_t lanes) {
    const Tile dst = call.tile(0);
    const bool is_whole = dst.rows == 1 || (dst.static_valid_shape && dst.valid_cols == dst.cols);
    return is_whole ? in_repeats(dst.valid_cols, lanes) : kSetsItsOwn;
}

MaskUse along_rows(const Call& call, int64_t lanes) {
    const Tile src = call.tile(1);
    return is_integer(src.type) || src.valid_cols == lanes ? kSetsItsOwn : in_repeats(src.valid_cols, lanes);
}

MaskUse down_columns(const Call& call, int64_t lanes) {
    return call.tile(1).valid_cols >= lanes ? kSetsItsOwn : MaskUse{};
}

MaskUse of_parts(const Call& call, int64_t lanes) {
    const Tile dst = call.tile(0);
    const bool is_whole = same_valid_shape(dst, call.tile(1)) && same_valid_shape(dst, call.tile(2));
    return is_whole && dst.valid_rows >= divide_up<int64_t>(dst.valid_cols, lanes)
               ? with_a_repeat_for_each_row(call, lanes)
               : kSetsItsOwn;
}

MaskUse in_rows_of_repeats(const Call& call, int64_t lanes) {
    return in_repeats(call.tile(0).valid_cols, lanes);
}

MaskUse setting_its_own(const Call& /*call*/, int64_t /*lanes*/) {
    return kSetsItsOwn;
}

using Family = MaskUse (*)(const Call&, int64_t lanes);

// The others only move data, under no mask.
Family family_of(std::string_view mnemonic) {
    static const auto kFamilies = [] {
        std::map<std::string_view, Family> families;
        const auto add = [&](Family family, std::initializer_list<std::string_view> names) {
            for (const std::string_view name : names) families.emplace(name, family);
        };
        add(of_two_tiles, {"TADD", "TSUB", "TMUL", "TDIV", "TMAX", "TMIN", "TAND", "TOR", "TXOR", "TSUBRELU",
                           "TMULADDDST", "TMULA", "TFUSEDMULADD", "TMADD", "TFUSEDMULADDRELU", "TPRELU"});
        add(with_scalar, {"TADDS", "TSUBS", "TMULS", "TDIVS", "TMAXS", "TMINS", "TLRELU", "TSHLS", "TSHRS",
                          "TNEG", "TRECIP"});
        add(of_one_tile, {"TABS", "TEXP", "TLOG", "TSQRT", "TRSQRT", "TRELU", "TNOT"});
        add(with_a_repeat_for_each_row,
            {"TAXPY", "TROWEXPANDADD", "TROWEXPANDSUB", "TROWEXPANDMUL", "TROWEXPANDDIV", "TROWEXPANDMAX",
             "TROWEXPANDMIN", "TROWEXPANDEXPDIF"});
        add(with_one_row, {"TCOLEXPANDADD", "TCOLEXPANDSUB", "TCOLEXPANDMUL", "TCOLEXPANDDIV",
                           "TCOLEXPANDMAX", "TCOLEXPANDMIN", "TCOLEXPANDEXPDIF"});
        add(of_parts, {"TPARTADD", "TPARTMUL", "TPARTMAX", "TPARTMIN"});
        add(along_rows, {"TROWSUM", "TROWMAX", "TROWMIN"});
        add(down_columns, {"TCOLMAX", "TCOLMIN", "TCOLPROD"});
        add(in_rows_of_repeats, {"TPOW", "TPOWS", "TCOLARGMAX", "TCOLARGMIN", "TPAIRREDUCESUM", "TCVT",
                                 "TADDRELUCONV", "TSUBRELUCONV", "TADDDEQRELU", "TQUANT"});
        add(setting_its_own,
            {"TEXPANDS",        "TANDS",     "TORS",     "TXORS",       "TFILLPAD",    "TFILLPAD_INPLACE",
             "TFILLPAD_EXPAND", "TCMP",      "TCMPS",    "TSEL",        "TSELS",       "TGATHER",
             "TSCATTER",        "TCOLSUM",   "TROWPROD", "TTRI",        "TDEQUANT",    "TFMOD",
             "TFMODS",          "TREM",      "TREMS",    "TPARTARGMAX", "TPARTARGMIN", "TROWARGMAX",
             "TROWARGMIN",      "TROWEXPAND"});
        return families;
    }();
    const auto found = kFamilies.find(mnemonic);
    return found != kFamilies.end() ? found->second : nullptr;
}

void object_to_mask(const Call& call, const Registers& found) {
    const auto& setters = call.core().state<ModeSetters>();
    const ModeSetters::Setter& setter = found.counts_elements() ? setters.count_mode : setters.mask;
    Objection objection;
    objection.rule = rule::kInvalidInstruction;
    objection.message =
        fmt::format("`{}` {}", call.mnemonic(),
                    found.counts_elements()
                        ? "runs with the vector mask in count mode, so its mask of lanes is taken for a "
                          "number of elements"
                        : "runs with some lanes of the vector mask off, so it leaves out those elements");
    if (setter.is_inherited) objection.message += "; an earlier task left the mask so";
    objection.fix = "call `set_mask_norm()` and `set_vector_mask(-1, -1)` before it";
    objection.cause_site = setter.site;
    objection.cause_mnemonic = setter.mnemonic;
    objection.cause_label = "leaves the mask so";
    call.notify(objection);
}

Registers with_all_lanes(Registers registers) {
    registers.set_ctrl_bit(Registers::kCountModeBit, false);
    registers.mask_high = registers.mask_low = kAllLanes;
    return registers;
}

// TCI with a tmp ends without restoring the mask of its last step.
Registers after_count(const Call& call, Registers registers) {
    registers = with_all_lanes(registers);
    const Tile dst = call.tile(0);
    const auto lanes = static_cast<int64_t>(kRepeatBytes) / dst.element_bytes();
    if (dst.valid_cols < lanes || (dst.element_bytes() == 4 && call.option("Descending", false))) {
        registers.set_ctrl_bit(Registers::kCountModeBit, true);
        registers.mask_high = 0;
        registers.mask_low = static_cast<uint64_t>(dst.valid_cols);
    } else if (const int64_t rest = dst.valid_cols % lanes; rest != 0) {
        registers.mask_high = rest > 64 ? (uint64_t{1} << (rest - 64)) - 1 : 0;
        registers.mask_low = rest < 64 ? (uint64_t{1} << rest) - 1 : kAllLanes;
    }
    return registers;
}

}  // namespace

void check_empty_operand(const Call& call, int operand, uint64_t address, Severity severity) {
    const std::string subject = fmt::format("`{}` has no element to work on, but the address {:#x} of ${}",
                                            call.mnemonic(), address, operand);
    constexpr const char* kFix = "skip the instruction when it is empty, or give it a valid address";
    if (address >= call.core().capacity(Space::Ub)) {
        call.object_to(rule::kOutOfBounds, subject + " is past the end of UB, and the device may fault on it",
                       kFix, severity);
    } else if (address % kBlockBytes != 0) {
        call.object_to(rule::kUbMisaligned, subject + " is no multiple of 32, and the device may fault on it",
                       kFix, Severity::Warning);
    }
}

void meet_vector_mask(const Call& call) {
    if (call.vector_unit() != VectorUnit::Repeats || !call.is_tile(0) || call.tile(0).space != Space::Ub)
        return;
    if (call.mnemonic() == "TCI" && call.is_tile(2))
        return update_registers(call, after_count(call, call.core().peek<Registers>()));
    const Family family = family_of(call.mnemonic());
    if (family == nullptr) return;
    if (call.tile(0).is_empty()) return check_empty_operand(call, 0, call.tile(0).address, Severity::Warning);
    const Registers found = call.core().peek<Registers>();
    if (found == with_all_lanes(found)) return;

    const int64_t lanes = lanes_of(call);
    const MaskUse use = family(call, lanes);
    const uint64_t needed = lanes < 64 ? (uint64_t{1} << lanes) - 1 : kAllLanes;
    const bool lacks_lanes =
        (found.mask_low & needed) != needed || (lanes > 64 && found.mask_high != kAllLanes);
    const bool fails = !use.sets_mode && (found.counts_elements() || (use.inherits_lanes && lacks_lanes));
    if (fails) object_to_mask(call, found);
    // After a fault too, so that it is reported once.
    if (fails || use.writes_mask) update_registers(call, with_all_lanes(found));
}

}  // namespace aicsim::isa
