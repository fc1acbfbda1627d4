// The one form to which every tile instruction and intrinsic lowers. Values, footprints and cost all come
// from it, so they cannot drift apart.
#pragma once

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <functional>
#include <string_view>

#include "isa/memory.hpp"
#include "isa/work.hpp"

namespace aicsim::isa {

struct Access {
    enum class Kind : uint8_t {
        Read,
        Write,
        Atomic,  // a write that does not race with other atomics or with polls
        Poll,    // a GM read that orders the core after the write that it sees
    };
    enum class Role : uint8_t {
        Data,
        Padding,        // read along with the data but unused, or written with a meaningless value
        Temporary,      // the user's tmp tile; its contents mean nothing afterwards
        HiddenScratch,  // memory that the library takes without being told; likewise
    };

    // In L0A, L0B and L0C: the fractals from one strip to the next. Zero where there is only one strip.
    struct Pitch {
        uint16_t used = 0;
        uint16_t declared = 0;  // by the operand's type; zero if that leaves it open
    };

    Region region;
    Kind kind = Kind::Read;
    Role role = Role::Data;
    Type type = Type::U8;    // decides how invented GM is filled
    int8_t operand = -1;     // place in the user's call
    uint16_t alignment = 1;  // required of the region's first byte
    SiteId assigned_at = 0;  // where the address was chosen
    bool cached = false;     // goes through the scalar data cache
    // Where the access stands to the instruction's inner barriers.
    bool starts_after_barrier = false;
    bool ends_before_barrier = false;
    Pitch pitch;
    // All the bytes that the operand's tile declares, unless it was made from another. Call::emit sets them.
    uint32_t tile_begin = 0, tile_bytes = 0;

    [[nodiscard]] bool writes() const { return kind == Kind::Write || kind == Kind::Atomic; }
};

// What most units require of an address in this on-chip memory.
uint16_t usual_alignment(Space space);

enum class Opcode : uint8_t {
    Data,           // touches data
    SetFlag,        // on `pipe`, for `peer`
    WaitFlag,       // on `pipe`, from `peer`
    Barrier,        // orders `pipe` against itself
    BarrierAll,     // on S
    CrossCoreSet,   // `id`, `mode`
    CrossCoreWait,  // `id`; on S it stalls all later issue
    IntraBlockSet,  // a5: `id`
    IntraBlockWait,
    GetBuffer,  // a5: mutex `id`
    ReleaseBuffer,
    Poll,         // on S: blocks until `ready` holds, then is Data
    FlushLine,    // dcci of the line that holds `address`
    FlushCache,   // dcci of every line
    DataBarrier,  // dsb
};
inline constexpr size_t kOpcodeCount = index_of(Opcode::DataBarrier) + 1;

// How a matmul or a move out of L0C uses the unit flags of the L0C bytes that it touches.
enum class UnitFlag : uint8_t { Off, Partial, Final };

struct Instruction {
    Opcode opcode = Opcode::Data;
    Pipe pipe = Pipe::S;
    Pipe peer = Pipe::S;
    uint8_t mode = 0;
    UnitFlag unit_flag = UnitFlag::Off;
    bool hidden = false;             // a step inside a larger instruction, which the user did not write
    bool from_event = false;         // the id was drawn by an Event
    bool inner_barrier = false;      // the pipe drains somewhere between the instruction's steps
    bool has_fixed_pattern = false;  // it selects elements by their place, whatever the data
    int64_t id = 0;                  // as given, so possibly out of range
    uint64_t address = 0;

    // Filled in by Call::emit.
    std::string_view mnemonic;
    SiteId site = 0;
    // How far a replay has moved the accesses to GM. The functions below still hold the first addresses.
    uint64_t gm_shift = 0;

    boost::container::small_vector<Access, 3> accesses;
    Work work;

    // Computes the values.
    std::function<void(const Memory&)> execute;
    // Says which written bytes derive from undefined ones. It runs before `execute`, and only when a Data
    // read is undefined. Without it, one undefined byte taints all that is written.
    std::function<void(const Memory&, Definedness&)> propagate;
    // Adds the accesses that depend on data, such as a gather's, once those already declared are in bounds.
    std::function<void(const Memory&, Instruction&)> add_indexed_accesses;
    std::function<bool(const Memory&)> ready;

    [[nodiscard]] bool signals_another_core() const {
        return opcode == Opcode::CrossCoreSet || opcode == Opcode::IntraBlockSet;
    }
    [[nodiscard]] bool waits_on_another_core() const {
        return opcode == Opcode::CrossCoreWait || opcode == Opcode::IntraBlockWait;
    }
    [[nodiscard]] bool reaches_gm() const {
        return std::ranges::any_of(accesses,
                                   [](const Access& access) { return access.region.space() == Space::Gm; });
    }

    // Declares accesses to a tile's valid elements or to parts of it, with its memory's usual alignment, and
    // returns the new ones for adjustment.
    std::span<Access> reads(const Tile& tile) { return reads(tile, tile.valid_block()); }
    std::span<Access> writes(const Tile& tile) { return writes(tile, tile.valid_block()); }
    std::span<Access> reads(const Tile& tile, const Regions& regions, Access::Role role = Access::Role::Data);
    std::span<Access> writes(const Tile& tile, const Regions& regions,
                             Access::Role role = Access::Role::Data);
};

}  // namespace aicsim::isa
