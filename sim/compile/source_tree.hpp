// A kernel file and the user's headers that it includes, read once.
#pragma once

#include <deque>

#include "sim/compile/ascend_c_library.hpp"
#include "sim/compile/target_macros.hpp"

namespace aicsim::sim {

enum class Origin : uint8_t { Author, Simpler, PtoIsa };

struct SourceFile {
    struct Include {
        TokenRange operand;  // with its quotes or angles
        std::string name;
        std::optional<size_t> file;  // none for a header of ours or of the system
        bool is_replaced = false;    // `name` is not the one that the operand gives
    };

    SourceFile(std::string opened_as, std::string contents, const KnownMacros& macros);
    SourceFile(const SourceFile&) = delete;
    SourceFile& operator=(const SourceFile&) = delete;

    // Whether the token may reach the compiler, or decide what does.
    [[nodiscard]] bool is_live(size_t token) const { return presence[token] != Presence::Absent; }

    std::string path;
    std::string name;  // for reports
    std::string text;
    Tokens tokens;
    std::vector<Presence> presence;
    std::vector<Include> includes;
    Origin origin = Origin::Author;
};

struct SourceTree {
    std::deque<SourceFile> files;  // the kernel's own first
    // Where the compiler must look for what only it can resolve, such as `#include MACRO`. Absolute, and
    // empty when there is nothing of the kind.
    Words search_folders;
    // Those in the repository between which an include could not be decided.
    Words undecided_headers;
    bool launches_plain_functions = false;  // see CompileRequest
    // It is compiled against these headers, which are not among the files.
    const AscendCLibrary* ascend_c = nullptr;
    std::optional<OperatorBuild> operator_build;

    [[nodiscard]] bool mentions(std::string_view token) const;
    [[nodiscard]] bool includes(std::string_view header) const;
};

// Whether it needs more of Ascend C than the few names that PTO kernels borrow. It only chooses the headers.
bool is_written_in_ascend_c(const SourceTree& tree);

// Throws CompileError.
SourceTree read_source_tree(const CompileRequest& request, Pass pass);

// Without a byte order mark, and with Unix line ends. Throws CompileError.
std::string read_source(const std::string& path);

}  // namespace aicsim::sim
