// Turns the machine's steps into priced jobs, and runs the machine no further ahead than the replay needs.
#pragma once

#include <deque>
#include <list>
#include <unordered_map>

#include "models/execution/machine.hpp"
#include "models/execution/token_queue.hpp"
#include "models/timing/memory_system.hpp"

namespace aicsim::models {

// What is the same each time that an instruction is repeated.
struct Task {
    std::string_view mnemonic;
    isa::SiteId site = 0;
    Price price;
    isa::Opcode opcode = isa::Opcode::Data;
    bool hidden = false;
    bool by_unit_flags = false;      // it can trail the step that it awaits, fractal by fractal
    std::optional<uint8_t> l1_bank;  // that MTE1 reads or MTE2 writes
};

struct Job : Task {
    uint64_t serial = 0;  // in the order of the machine's steps, from 1
    SignalPtr raised;
    boost::intrusive_ptr<GmTransfer> gm;
    boost::container::small_vector<SignalPtr, 1> awaited;

    // Readies it for the next step that takes its place.
    void release() {
        raised.reset();
        gm.reset();
        awaited.clear();
    }
};

struct Issue {
    isa::SiteId site;
    uint32_t cycles;
    isa::Pipe pipe;
};

// What one core has yet to replay of one block.
struct Stream {
    Stream(int core_index, uint64_t cache_lines) : index(core_index), scalar_cache(cache_lines, false) {}

    int index;
    bool ended = false;
    TokenQueue<Issue> issues;
    std::array<TokenQueue<Job>, isa::kPipeCount> jobs;
    LineCache scalar_cache;
};

// A physical core, on which blocks take turns.
struct Seat {
    std::string name;
    isa::CoreKind kind = isa::CoreKind::Vector;
    int place = 0;  // among the cores of its kind
    std::list<Stream> streams;
    L1Banks l1;
};

class Recorder : public Observer {
public:
    Recorder(Machine& machine, const Chip& chip);

    // Each runs the machine until it can answer. Null means that there will be none. An answer lasts until
    // the machine runs again.
    const Issue* next_issue(Stream& stream);
    Job* next_job(TokenQueue<Job>& jobs);
    Stream* next_stream(Seat& seat);

    void run_out();

    // Cube cores first. Empty if the machine starts no core.
    std::deque<Seat>& seats();
    [[nodiscard]] const Demand& demand() const { return demand_; }

    void on_core_start(const CoreView& core) override;
    void on_issue(const CoreView& core, const isa::Instruction& instruction) override;
    void on_step(const Step& step) override;
    IssueShortcut issue_shortcut(const CoreView& core, const isa::Instruction& instruction) override;
    StepShortcut step_shortcut(const Step& step) override;
    void on_core_end(const CoreView& core, const Clock& at_return) override;

private:
    bool advance();
    void lay_out_seats(const isa::CoreInfo& core);
    Stream& stream_of(const CoreView& core);
    Task task_of(const Step& step, Demand& demand) const;
    Job& add_job(TokenQueue<Job>& jobs, const Task& task, const Step& step);
    void add_cache_misses(const isa::Instruction& instruction, Stream& stream, Job& job) const;
    [[nodiscard]] uint8_t l1_bank_of(const isa::Region& region) const;

    Machine& machine_;
    const Chip& chip_;
    bool running_ = true;
    std::deque<Seat> seats_;
    size_t cube_seats_ = 0;
    int64_t unstarted_ = 0;
    std::unordered_map<int, Stream*> open_streams_;
    Stream* last_stream_ = nullptr;
    uint64_t steps_ = 0;
    Demand demand_;
};

}  // namespace aicsim::models
