// What the text of a kernel file and of its own headers says before it is compiled.
#pragma once

#include <optional>
#include <set>

#include "sim/compile/request.hpp"

namespace aicsim::sim {

enum class EntryKind {
    None,    // the file is no kernel
    Global,  // __global__ entries
    Simpler  // kernel_entry(args)
};

// A __global__ function as it is written. The compiler may leave it out.
struct WrittenEntry {
    std::string name;  // empty where a macro makes it
    Location location;
    bool is_template = false;
};

struct SourceFacts {
    EntryKind entry_kind = EntryKind::None;
    // Empty when the source leaves doubt. A kernel that names no tile and no kind of core is Vector.
    std::optional<isa::LaunchKind> core;
    std::string core_reason;           // why, or what the doubt is
    bool has_launches = false;         // it holds a <<<>>>
    bool has_plain_functions = false;  // that could be launched, for want of an entry
    bool may_be_auto_mode = false;
    bool is_ascend_c = false, has_ascend_c_library = false;
    bool names_cube_cores = false;  // in Ascend C's words
    // Ascend C, SIMT or register-level code, which is the likely cause if the file does not compile.
    std::optional<Obstacle> unsupported;
    std::vector<WrittenEntry> entries;
    bool may_differ_by_target = false;  // this target leaves out an entry or an include
    // Where `core` is one kind: the lines of headers that call an instruction only on the other kind. If an
    // entry reaches one, the kernel is mixed.
    std::set<SourceLine> other_half;
};

// Whether the text may define an entry, whatever its conditions.
bool names_an_entry(std::string_view text);

// Starts no process. Throws CompileError if the file cannot be read.
SourceFacts inspect_source(const CompileRequest& request);

}  // namespace aicsim::sim
