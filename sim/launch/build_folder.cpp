#include "sim/launch/build_folder.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <map>

#include "sim/compile/files.hpp"
#include "sim/text/number.hpp"
#include "sim/text/source_text.hpp"
#include "sim/text/tokens.hpp"
#include "sim/text/words.hpp"

namespace aicsim::sim {
namespace {

namespace fs = std::filesystem;

constexpr size_t kLargestGeneratedFile = 64 << 20;

std::string text_of_generated(const fs::path& path) {
    return read_file(path, kLargestGeneratedFile).value_or("");
}

// Named as the file is, relative or not.
std::optional<fs::path> ptoas_folder_for(const fs::path& file) {
    std::error_code error;
    const fs::path folder = fs::absolute(file, error).lexically_normal().parent_path();
    const char* way = folder.filename() == "ptoas"                   ? "."
                      : folder.filename() == "orchestration"         ? "../ptoas"
                      : folder.parent_path().filename() == "kernels" ? "../../ptoas"
                                                                     : nullptr;
    if (way == nullptr || !fs::is_directory(file.parent_path() / way, error)) return std::nullopt;
    return (file.parent_path() / way).lexically_normal();
}

// The kernel's own comes first. The two halves of a mixed kernel share one.
std::vector<fs::path> pto_files_for(const fs::path& file) {
    const std::optional<fs::path> folder = ptoas_folder_for(file);
    if (!folder) return {};
    const std::string stem = file.stem();
    const bool is_half = stem.ends_with("_aic") || stem.ends_with("_aiv");
    for (const std::string& name : {stem, stem.substr(0, stem.size() - (is_half ? 4 : 0))}) {
        if (const fs::path own = (*folder / (name + ".pto")).lexically_normal(); fs::exists(own))
            return {own};
    }
    std::vector<fs::path> all;
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(*folder, error)) {
        if (entry.path().extension() == ".pto") all.push_back(entry.path().lexically_normal());
    }
    std::ranges::sort(all);
    return all;
}

// TROWEXPANDMUL, pto.trowexpandmul and pto.tmatmul.acc for TMATMUL_ACC come to the same letters.
std::string letters_of(std::string_view mnemonic) {
    std::string letters;
    for (const unsigned char c : mnemonic.substr(mnemonic.starts_with("pto.") ? 4 : 0)) {
        if (std::isalnum(c) != 0) letters += static_cast<char>(std::tolower(c));
    }
    return letters;
}

// The lines of a .pto file on which an operation stands, by its letters.
std::map<std::string, std::vector<int>> operations_in(std::string_view text) {
    std::map<std::string, std::vector<int>> lines;
    for (int number = 1; !text.empty(); ++number) {
        const std::string_view line = text.substr(0, text.find('\n'));
        const Words words = split(line.substr(0, line.find("//")), " \t\r(");
        const size_t at = words.size() > 2 && words[1] == "=" ? 2 : 0;
        if (at < words.size() && words[at].starts_with("pto."))
            lines[letters_of(words[at])].push_back(number);
        text.remove_prefix(std::min(text.size(), line.size() + 1));
    }
    return lines;
}

// The n-th call of an instruction comes from the n-th operation of that name, if the two are equal in number.
std::optional<Caller> operation_behind(const Location& call) {
    if (call.column == 0 || std::ssize(call.text) < call.column) return std::nullopt;
    const std::vector<fs::path> files = pto_files_for(call.file);
    if (files.empty()) return std::nullopt;
    const Words words = split(call.text.substr(call.column - 1), " <(");
    const std::string source = text_of_generated(call.file);
    const Tokens tokens(source);
    std::vector<int> calls;
    for (size_t i = 0; i < tokens.size() && !words.empty(); ++i) {
        if (tokens[i] == words[0] && is_one_of(tokens[i + 1].text, {"(", "<"}))
            calls.push_back(tokens[i].line);
    }
    const auto place = std::ranges::find(calls, call.line);
    if (place == calls.end()) return std::nullopt;
    const std::string function = "@" + fs::path(call.file).stem().string() + "(";
    for (const fs::path& file : files) {
        const std::string text = text_of_generated(file);
        if (!fs::path(call.file).stem().native().starts_with(file.stem().native()) &&
            text.find(function) == std::string::npos)
            continue;
        const std::vector<int> lines = operations_in(text)[letters_of(words[0])];
        if (lines.size() != calls.size()) continue;
        const int line = lines[place - calls.begin()];
        return Caller{{file, line}, line_of(text, line)};
    }
    return std::nullopt;
}

// As in loc("model.py":12:9).
std::optional<Caller> python_line_behind(const Caller& operation) {
    const size_t at = operation.text.rfind("loc(");
    const Tokens tokens(at == std::string::npos ? "" : std::string_view(operation.text).substr(at));
    const auto line = Number::parse(tokens[4].text);
    const std::string_view name = tokens[2].text;
    if (!name.starts_with('"') || name.size() < 3 || tokens[3] != ":" || !line || !line->fits(isa::Type::I32))
        return std::nullopt;
    return Caller{{std::string(name.substr(1, name.size() - 2)), static_cast<int>(*line->integer)}};
}

}  // namespace

std::optional<isa::Arch> target_of_generated(const std::string& file) {
    for (const fs::path& path : pto_files_for(file)) {
        const std::string text = text_of_generated(path);
        const size_t at = text.find("pto.target_arch");
        if (at == std::string::npos) continue;
        const Words words = split(std::string_view(text).substr(at, 64), " =\"\\");
        for (const isa::Arch arch : isa::kArchs) {
            // ptoas also takes a2 and a3 apart.
            if (words.size() > 1 && words[1].size() > 1 &&
                isa::name(arch).find(words[1]) != std::string::npos)
                return arch;
        }
    }
    return std::nullopt;
}

bool is_unwrapped_ptoas_output(const std::string& file) {
    const fs::path path = fs::absolute(file).lexically_normal();
    std::error_code error;
    return path.parent_path().filename() == "ptoas" && !fs::exists(path.parent_path() / "../kernels", error);
}

void cite_generators(KernelResult& result) {
    constexpr size_t kMostCited = 500;
    for (Finding& finding : std::span(result.findings).first(std::min(result.findings.size(), kMostCited))) {
        for (Location& location : finding.locations) {
            const std::optional<Caller> operation = operation_behind(location);
            if (!operation) continue;
            location.origins = {*operation};
            std::string note =
                fmt::format("line {} comes from {}:{}", location.line, operation->file, operation->line);
            if (const auto python = python_line_behind(*operation)) {
                location.origins.push_back(*python);
                note += fmt::format(", and that from {}:{}", python->file, python->line);
            }
            if (std::ranges::count(finding.notes, note) == 0) finding.notes.push_back(note);
        }
    }
}

}  // namespace aicsim::sim
