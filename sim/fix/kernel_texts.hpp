// The kernel's files as they lie on disk, which is what an edit must fit.
#pragma once

#include <map>
#include <set>

#include "sim/compile/ascend_c_library.hpp"
#include "sim/fix/statements.hpp"
#include "sim/launch/kernel.hpp"

namespace aicsim::sim {

class KernelTexts {
public:
    explicit KernelTexts(const KernelFile& file) : file_(file) {}

    // Headers may serve other kernels, so they are left alone.
    [[nodiscard]] bool is_editable(const std::string& name) const {
        return name == file_.settings.file || name == file_.settings.partner;
    }
    [[nodiscard]] bool is_in_ascend_c() const { return is_ascend_c(file_.objects.front()); }
    const Tokens& tokens(const std::string& name);
    // From the innermost out.
    std::vector<Statement> statements_at(const Caller& place);

    // Whether control may leave or enter the range other than at its ends: by a jump, by a macro that holds
    // one, or in a configuration that keeps only a part of it.
    bool may_jump(const std::string& name, TokenRange range);
    // Whether any of the user's files spells this out, blanks apart.
    bool spells(std::string_view text);

private:
    struct File {
        explicit File(std::string bytes) : text(std::move(bytes)), tokens(text) {}

        std::string text;
        Tokens tokens;
    };

    const std::set<std::string_view>& jumping_words();

    const KernelFile& file_;
    std::map<std::string, File> files_;
    std::set<std::string_view> jumping_words_;
    std::string without_blanks_;
};

// A location and then its callers.
std::vector<Caller> frames_of(const Location& location);

}  // namespace aicsim::sim
