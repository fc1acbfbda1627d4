// What the DWARF of a kernel's object says about addresses and parameters.
#pragma once

#include <map>
#include <unordered_map>

#include "sim/compile/compile.hpp"
#include "sim/compile/object_file.hpp"
#include "sim/source/dwarf_records.hpp"
#include "sim/source/entry.hpp"

struct Dwarf;

namespace aicsim::sim {

// A place in one of the user's files.
struct Frame {
    const UserFile* file = nullptr;
    int line = 0, column = 0;
    const char* function = nullptr;  // that it lies in, without its class; only frames_at gives it
    bool is_in_ascend_c = false;
};

class DebugInfo {
public:
    // Both must outlive this.
    DebugInfo(const ObjectFile& object, const std::vector<UserFile>& files);

    // Innermost first, through inlined calls. Code outside the user's files gives none.
    std::vector<Frame> frames_at(uint64_t address);
    // The innermost frame of each stretch of the function's code.
    std::vector<Frame> frames_in(const Function& function);
    std::vector<Parameter> parameters_of(const Function& function);
    // The members of what the function's first parameter points to.
    std::vector<Parameter> members_behind(const Function& function);
    // None unless the kernel was compiled with its types.
    std::vector<RecordLayout> records_with(std::string_view member);

private:
    struct Row {
        uint64_t address;
        Frame frame;
    };
    struct InlinedCall {
        uint64_t begin, end;
        Frame frame;
        const char* callee;
    };

    // A kernel is one unit, which is read on first use.
    void read();
    void read_lines();
    void read_scopes();
    const UserFile* user_file(const char* path);
    [[nodiscard]] const char* name_of(const Function& function) const;

    const ObjectFile& object_;
    const std::vector<UserFile>& files_;
    std::unique_ptr<Dwarf, int (*)(Dwarf*)> dwarf_;
    std::map<std::string, UserFile> ascend_c_files_;  // by their names, as they are met
    std::vector<Row> rows_;
    std::unordered_map<const char*, const UserFile*> files_by_path_;
    // By the address of the function. Outer calls come before those inlined into them.
    std::unordered_map<uint64_t, std::vector<InlinedCall>> inlined_;
    std::unordered_map<uint64_t, uint64_t> definitions_;
};

}  // namespace aicsim::sim
