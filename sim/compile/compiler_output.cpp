#include "sim/compile/compiler_output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

#include "sim/compile/ascend_c_library.hpp"
#include "sim/compile/cache_folder.hpp"
#include "sim/compile/own_headers.hpp"
#include "sim/text/source_text.hpp"

namespace aicsim::sim {
namespace {

std::optional<Location> location_in(const std::string& line, const std::vector<UserFile>& files) {
    for (const UserFile& file : files) {
        if (!line.starts_with(file.name + ':')) continue;
        const Words numbers = split(line.substr(file.name.size(), 24), ":");
        Location location{{file.name, static_cast<int>(std::strtol(numbers.empty() ? "" : numbers[0].c_str(),
                                                                   nullptr, 10))}};
        if (location.line <= 0) continue;
        location.text = line_of(file.text, location.line);
        return location;
    }
    return std::nullopt;
}

}  // namespace

std::string in_users_terms(std::string output, const std::vector<UserFile>& files) {
    if (!files.empty() && files.back().compiled_as == AscendCLibrary::kCompiledAs)
        replace_all(output, AscendCLibrary::find(files.back().name)->copy() + '/',
                    AscendCLibrary::kCompiledAs);
    for (const UserFile& file : files) {
        replace_all(output, "./" + file.compiled_as, file.compiled_as);
        replace_all(output, file.compiled_as, file.name);
    }
    replace_all(output, own_headers() + '/', "");
    replace_all(output, cache_folder(), "<cache>");
    return output;
}

Obstacle compile_failure(const std::string& output, const std::vector<UserFile>& files) {
    constexpr std::string_view kMark = "error: ";
    Obstacle obstacle{.reason = "compile error", .detail = in_users_terms(output, files)};
    const Words lines = split(obstacle.detail, "\n");
    const auto error =
        std::ranges::find_if(lines, [&](auto& line) { return line.find(kMark) != std::string::npos; });
    if (error == lines.end()) return obstacle;

    obstacle.location = location_in(*error, files);
    for (auto line = lines.begin(); line != lines.end() && !obstacle.location; ++line) {
        obstacle.location = location_in(*line, files);
    }
    if (obstacle.location)
        obstacle.reason += fmt::format(" at {}:{}", obstacle.location->file, obstacle.location->line);
    obstacle.reason += ": " + error->substr(error->find(kMark) + kMark.size());
    if (error->find("ambiguous template specialization") != std::string::npos)
        obstacle.detail +=
            "\nnote: g++ rejects some instantiations that the device compiler takes; try CXX=clang++\n";
    return obstacle;
}

Words prerequisites(std::string_view makefile) {
    Words words(1);
    for (size_t at = makefile.find(": ") + 1; at < makefile.size() && makefile[at] != '\n'; ++at) {
        const std::string_view pair = makefile.substr(at, 2);
        if (pair == "\\ " || pair == "\\#" || pair == "$$") {
            words.back() += makefile[++at];
        } else if (pair == "\\\n") {
            ++at;
        } else if (makefile[at] == ' ') {
            words.emplace_back();
        } else {
            words.back() += makefile[at];
        }
    }
    std::erase(words, "");
    return words;
}

}  // namespace aicsim::sim
