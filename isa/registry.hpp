// Instructions and intrinsics by name. Each family's file registers its own:
//
//     const Registration kRegistered{{"TADD", lower_add}, {"TSUB", lower_subtract}};
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <vector>

namespace aicsim::isa {

class Call;

struct Lowering {
    // A Query only reads or sets a register, so it is no instruction site for coverage.
    enum class Kind { Instruction, Query };
    // A bit for each target that has it, in the order of Arch.
    enum class Targets : uint8_t { A2A3 = 1, A5 = 2, Both = A2A3 | A5 };

    std::string_view name;
    void (*lower)(Call&);
    Kind kind = Kind::Instruction;
    Targets targets = Targets::Both;
    // Another address for its one tensor moves its accesses to GM and changes nothing else.
    bool follows_tensor = false;
    // It polls GM, or a loop may poll with it: it flushes the scalar cache, or reads what a load has brought.
    bool may_poll = false;
};

inline Lowering polling(std::string_view name, void (*lower)(Call&),
                        Lowering::Kind kind = Lowering::Kind::Instruction) {
    return {.name = name, .lower = lower, .kind = kind, .may_poll = true};
}

inline Lowering following_tensor(std::string_view name, void (*lower)(Call&)) {
    return {.name = name, .lower = lower, .follows_tensor = true};
}

struct Registration {
    Registration(std::initializer_list<Lowering> lowerings);
};

const Lowering* find_lowering(std::string_view name);
// Throws Unsupported for a name that has none.
const Lowering& lowering_of(std::string_view name);
// In order of name.
std::vector<Lowering> all_lowerings();

}  // namespace aicsim::isa
