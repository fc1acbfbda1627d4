#include "sim/fix/kernel_texts.hpp"

#include <algorithm>

#include "sim/compile/files.hpp"
#include "sim/text/source_text.hpp"

namespace aicsim::sim {
namespace {

template <class Visit>
void for_each_users_file(const KernelFile& kernel, Visit visit) {
    for (const CompiledKernel& object : kernel.objects) {
        for (const UserFile& file : object.files) {
            if (!file.is_library) visit(file);
        }
    }
}

}  // namespace

const Tokens& KernelTexts::tokens(const std::string& name) {
    auto known = files_.find(name);
    if (known == files_.end()) known = files_.try_emplace(name, read_file(name).value_or("")).first;
    return known->second.tokens;
}

std::vector<Statement> KernelTexts::statements_at(const Caller& place) {
    const Tokens& all = tokens(place.file);
    const auto token =
        std::ranges::lower_bound(all, std::pair(place.line, place.column), {},
                                 [](const Token& one) { return std::pair(one.line, one.column); });
    return statements_around(all, static_cast<size_t>(token - all.begin()));
}

const std::set<std::string_view>& KernelTexts::jumping_words() {
    if (!jumping_words_.empty()) return jumping_words_;
    SourceText::Names words{"return", "break", "continue", "goto", "case"};
    for (size_t known = 0; std::exchange(known, words.size()) < words.size();) {
        for_each_users_file(file_, [&](const UserFile& file) {
            for (const std::string_view macro : SourceText(file.name, file.text).macros_using(words))
                words.insert(macro);
        });
    }
    return jumping_words_ = words;
}

bool KernelTexts::may_jump(const std::string& name, TokenRange range) {
    const Tokens& all = tokens(name);
    int open_conditions = 0;
    for (size_t i = range.begin; i < range.end; ++i) {
        const std::string_view word = all[i].text;
        if (!all[i - 1].starts_directive) {
            if (!jumping_words().contains(word)) continue;
            const auto keeps_it_inside = [&](const Statement& around) {
                const bool catches =
                    around.is_loop || (word != "continue" && all[around.tokens.begin] == "switch");
                return catches && around.tokens.begin >= range.begin && around.tokens.end <= range.end;
            };
            if (!is_one_of(word, {"break", "continue"}) ||
                std::ranges::none_of(statements_around(all, i), keeps_it_inside))
                return true;
        } else if (word.starts_with("if")) {
            ++open_conditions;
        } else if (word.starts_with("el") || word == "endif") {
            if (open_conditions == 0) return true;
            if (word == "endif") --open_conditions;
        }
    }
    return open_conditions != 0;
}

bool KernelTexts::spells(std::string_view text) {
    if (without_blanks_.empty()) {
        for_each_users_file(file_, [&](const UserFile& file) { without_blanks_ += file.text; });
        std::erase_if(without_blanks_, [](char c) { return c == ' ' || c == '\t' || c == '\n'; });
    }
    return without_blanks_.find(text) != std::string::npos;
}

std::vector<Caller> frames_of(const Location& location) {
    std::vector<Caller> frames{{location, location.text, location.column}};
    frames.insert(frames.end(), location.callers.begin(), location.callers.end());
    return frames;
}

}  // namespace aicsim::sim
