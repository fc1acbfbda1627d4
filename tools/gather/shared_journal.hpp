// How the processes of one command hand on their results: each appends to a file of its own in one folder, as
// soon as a launch has ended. So neither _exit nor a crash can lose one.
#pragma once

#include <map>

#include "sim/result.hpp"

namespace aicsim::gather {

// In the environment: the folder, and whether --record was given.
inline constexpr const char* kJournalVariable = "AICSIM_JOURNAL";
inline constexpr const char* kRecordingVariable = "AICSIM_RECORDING";

struct Entry {
    enum class Kind : char {
        Final = 'F',
        ForNow = 'N',      // of a launch that waits for a later one
        Withdrawal = 'W',  // of the process's entries for now
    };

    Kind kind = Kind::Final;
    sim::KernelResult result;
    std::string section;  // for --record
};

bool is_asked();
bool is_recording();
// False if nobody gathers. Throws std::runtime_error if the entry cannot be written.
bool append_if_asked(const Entry& entry);

class JournalReader {
public:
    explicit JournalReader(std::string folder) : folder_(std::move(folder)) {}

    // Each gives what was written since the last call, in an order that process ids do not change.
    std::vector<Entry> read_all() { return read(nullptr); }
    // Only those with a finding or an obstacle, of launches that this test of pytest's has made.
    std::vector<Entry> read_troubles(const std::string& test) { return read(&test); }

private:
    std::vector<Entry> read(const std::string* test);

    std::string folder_;
    std::map<std::string, size_t> offsets_;
};

}  // namespace aicsim::gather
