#include "tools/gather/shared_journal.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "sim/result_json.hpp"

// An entry is four fields, each ended by a zero byte: its kind and whether it shows trouble, its test, its
// section and its result.
namespace aicsim::gather {
namespace {

using Fields = std::array<std::string, 4>;

constexpr char kTroubled = '!';

// pytest adds the phase, as in "test_add (call)".
std::string_view current_test() {
    const char* variable = std::getenv("PYTEST_CURRENT_TEST");
    const std::string_view test = variable != nullptr ? variable : "";
    return test.substr(0, test.rfind(" ("));
}

bool read_fields(std::istream& file, Fields& fields) {
    return std::ranges::all_of(fields,
                               [&](std::string& field) { return std::getline(file, field, '\0').good(); });
}

}  // namespace

bool is_asked() {
    return std::getenv(kJournalVariable) != nullptr;
}

bool is_recording() {
    const char* value = std::getenv(kRecordingVariable);
    return value != nullptr && *value != '\0';
}

bool append_if_asked(const Entry& entry) {
    const char* folder = std::getenv(kJournalVariable);
    if (folder == nullptr) return false;
    const bool is_troubled =
        entry.kind != Entry::Kind::Final || entry.result.obstacle || !entry.result.findings.empty();
    const std::string path = fmt::format("{}/{}", folder, getpid());
    std::ofstream file(path, std::ios::app | std::ios::binary);
    file << static_cast<char>(entry.kind) << (is_troubled ? kTroubled : ' ') << '\0' << current_test() << '\0'
         << entry.section << '\0' << sim::to_json({{entry.result}}) << '\0' << std::flush;
    if (!file)
        throw std::system_error(errno, std::generic_category(), "cannot hand on the result to " + path);
    return true;
}

std::vector<Entry> JournalReader::read(const std::string* test) {
    std::vector<std::vector<Fields>> processes;
    for (const auto& item : std::filesystem::directory_iterator(folder_)) {
        size_t& offset = offsets_[item.path()];
        if (item.file_size() == offset) continue;
        std::ifstream file(item.path(), std::ios::binary);
        file.seekg(static_cast<std::streamoff>(offset));
        std::vector<Fields>& kept = processes.emplace_back();
        for (Fields fields; read_fields(file, fields); offset = file.tellg()) {
            if (fields[0].starts_with(static_cast<char>(Entry::Kind::Withdrawal))) {
                std::erase_if(kept, [](const Fields& one) {
                    return one[0].starts_with(static_cast<char>(Entry::Kind::ForNow));
                });
            } else if (test == nullptr || (fields[1] == *test && fields[0].ends_with(kTroubled))) {
                kept.push_back(std::move(fields));
            }
        }
    }
    std::ranges::sort(processes);
    std::vector<Entry> entries;
    for (std::vector<Fields>& process : processes) {
        for (Fields& fields : process) {
            entries.push_back(
                {.result = std::move(sim::report_from_json(std::exchange(fields[3], {})).kernels.at(0)),
                 .section = std::move(fields[2])});
        }
    }
    return entries;
}

}  // namespace aicsim::gather
