// The compiler reads rewritten copies that are named by content and include each other by those names. So
// it compiles exactly the bytes that were hashed, and a result serves the same files in any other folder.
#pragma once

#include "sim/compile/compile.hpp"
#include "sim/compile/rewriter.hpp"
#include "sim/compile/source_tree.hpp"

namespace aicsim::sim {

struct StagingOptions {
    std::string ending;                   // of the first file
    bool keeps_names = false;             // for __FILE__
    bool keeps_paths = false;             // absolute, for debuggers
    bool drops_device_functions = false;  // in the host pass, their bodies
};

class Staging {
public:
    Staging(const SourceTree& tree, Pass pass, StagingOptions options = {});

    // It covers the file's contents and those of all that it includes.
    [[nodiscard]] const std::string& name_of(size_t file) const { return names_[file]; }
    [[nodiscard]] std::vector<UserFile> user_files() const;

    // Returns the folder of the copies.
    [[nodiscard]] std::string write() const;

private:
    [[nodiscard]] std::string rewritten(const SourceFile& file, std::vector<Edit> edits) const;

    const SourceTree& tree_;
    Pass pass_;
    StagingOptions options_;
    Words names_;
};

}  // namespace aicsim::sim
