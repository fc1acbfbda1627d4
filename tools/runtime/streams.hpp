// Streams and events. An operation runs as it is submitted, and is then compared with those that nothing
// orders before it. Only a kernel that waits for a later one is put off, with all that follows it.
#pragma once

#include "tools/runtime/launch_run.hpp"
#include "tools/runtime/stream_races.hpp"

namespace aicsim::runtime {

// An ACL call fails with this code.
struct Failure : std::runtime_error {
    Failure(int error, const std::string& message) : std::runtime_error(message), code(error) {}
    int code;
};

struct Stream {
    int id = Operation::kDefaultStream;
    OperationPtr last;
};

class Streams {
public:
    explicit Streams(Device& device);

    // Null is the default stream. These throw Failure for a handle that the program did not create.
    Stream& stream(void* handle);
    OperationPtr& event(void* handle);  // its latest mark; null until it is recorded
    void* new_stream();
    void* new_event();
    void destroy_stream(void* handle);
    void destroy_event(void* handle);
    [[nodiscard]] void* default_handle() { return &host_; }

    // It follows the stream's earlier operations, and `also` if that is not null.
    OperationPtr submit(Stream& stream, Operation operation, const OperationPtr& also = nullptr);
    // What the host does itself, at once.
    void perform(Operation operation);

    void wait_for(const OperationPtr& operation);
    // Both throw Failure once for a launch that the device would have given up.
    void synchronise(Stream& stream);
    void synchronise_all();
    // Runs all that has been put off, whether or not it can end.
    void settle();

private:
    void advance(bool is_final);
    bool run_alone(const OperationPtr& operation, bool is_final);
    bool run_together(bool is_final);
    void finish(const std::vector<OperationPtr>& operations, std::optional<LaunchRun> run);
    void report(std::vector<StreamRaces::Race> races, std::optional<LaunchRun> run);

    Device& device_;
    StreamRaces races_;
    std::map<void*, Stream> streams_{{nullptr, {}}};
    std::map<void*, OperationPtr> events_;
    std::map<int, Failure> failures_;  // by stream, until it is synchronised
    Stream host_{Operation::kHost};
    Knowledge host_knows_;
    double host_microseconds_ = 0;
    int streams_made_ = 0;
    uint64_t launches_ = 0;
    std::vector<OperationPtr> put_off_;
};

}  // namespace aicsim::runtime
