// One report on the launches of many processes, for `aicsim exec` and `pytest --aicsim`.
#pragma once

#include "tools/gather/shared_journal.hpp"
#include "tools/gather/toolkit.hpp"
#include "traces/publish.hpp"

namespace aicsim::gather {

struct Summary {
    int status = 0;
    std::string text;
};

class Gathering {
public:
    // With `joined`, the folder of a gathering that goes on around this one. Throws std::runtime_error.
    Gathering(traces::Publication publication, std::string record, const std::string& joined = {});
    ~Gathering();
    Gathering(const Gathering&) = delete;
    Gathering& operator=(const Gathering&) = delete;

    // For the processes that are to take part.
    [[nodiscard]] Environment environment() const;
    // Of the launches that the test has made since the last call.
    Summary judge_test(const std::string& test);
    // Of all launches. It writes the files.
    [[nodiscard]] Summary finish(traces::TextStyle style) const;

private:
    traces::Publication publication_;
    std::string record_;
    bool is_joined_;
    std::string folder_;
    JournalReader by_test_{folder_};
};

}  // namespace aicsim::gather
