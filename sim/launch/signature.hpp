// What an entry takes, under either convention.
#pragma once

#include <span>

#include "sim/launch/convention.hpp"
#include "sim/source/entry.hpp"

namespace aicsim::sim {

struct Slot {
    enum class Kind {
        Unseen,  // an untyped slot that the source does not name; it holds a tensor unless given a number
        Scalar,
        Buffer,
        Tensor,       // a buffer behind a descriptor
        PeerContext,  // a pointer to the addresses of other devices
        Record,       // a struct passed by value; its members have slots after those of the parameters
    };

    Kind kind = Kind::Unseen;
    std::string name;
    std::vector<std::string> aliases;
    std::optional<isa::Type> type;  // none for untyped bytes
    size_t first_member = 0;        // of a Record
    bool is_in_window = false;      // other ranks reach it, so it starts as zeros
    // Of an operator's tiling: its fields, and what the host wrote, which numbers that are given overlay.
    std::vector<Parameter> fields;
    std::optional<std::vector<std::byte>> contents;
};

struct Signature {
    std::vector<Slot> slots;
    const Convention* convention = &kGlobalConvention;

    // By name or by position.
    [[nodiscard]] std::optional<size_t> position(std::string_view name) const;
    // Throws std::runtime_error that lists the names.
    [[nodiscard]] size_t find(std::string_view name) const;
};

// `sources` are the texts of the kernel's files. Throws std::runtime_error for a struct that cannot be
// invented.
Signature global_signature(const Entry& entry, std::span<const std::string> sources);

bool is_peer_context_type(std::string_view name);

// By their customary names: a scalar for the number of ranks, and one for a rank's own number.
bool counts_ranks(const Slot& slot);
bool names_own_rank(const Slot& slot);
// Whether the name is one of those that are customary for running totals, such as `cu_seqlens` and `indptr`.
bool is_table_of_offsets(const Slot& slot);

}  // namespace aicsim::sim
