#include "models/timing/chip_module.hpp"

#include <mutex>

// The SystemC library refers to this, though only its own main() would call it.
extern "C" __attribute__((weak)) int sc_main(int /*argc*/, char* /*argv*/[]) {
    return 1;
}

namespace aicsim::models {
namespace {

// Asynchronous transfers that may be outstanding.
constexpr int kDmaDepth = 64;

// SystemC elaborates once in each context, so every launch gets a context of its own. One tick is one cycle.
class Context {
public:
    Context() { sc_core::sc_curr_simcontext = own_.get(); }
    ~Context() {
        own_.reset();
        sc_core::sc_curr_simcontext = outer_;
    }
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;

private:
    static inline std::mutex mutex_;
    std::lock_guard<std::mutex> lock_{mutex_};
    sc_core::sc_simcontext* outer_ = sc_core::sc_curr_simcontext;
    std::unique_ptr<sc_core::sc_simcontext> own_ = std::make_unique<sc_core::sc_simcontext>();
};

int clusters_of(const std::deque<Seat>& seats) {
    int last = 0;
    for (const Seat& seat : seats) {
        last = std::max(last, seat.kind == isa::CoreKind::Cube ? seat.place : seat.place / 2);
    }
    return last + 1;
}

}  // namespace

UnitModule::UnitModule(const sc_core::sc_module_name& name, Unit& unit, std::exception_ptr& failure)
    : sc_module(name), unit_(unit), failure_(failure) {
    SC_METHOD(step);
    sensitive << woken_;
    unit.on_wake([this] {
        // Outside the simulation, as when a jam is lifted, only a delayed notification is allowed.
        if (sc_core::sc_get_status() == sc_core::SC_RUNNING) {
            woken_.notify();
        } else {
            woken_.notify(sc_core::SC_ZERO_TIME);
        }
    });
}

void UnitModule::step() {
    if (failure_) return;
    // SystemC would print an exception and turn it into one of its own.
    try {
        const uint64_t now = sc_core::sc_time_stamp().value();
        const Unit::Next next = unit_.run(now);
        if (next != Unit::kWhenWoken) next_trigger(sc_core::sc_time::from_value(next - now));
    } catch (...) {
        failure_ = std::current_exception();
    }
}

CoreModule::CoreModule(const sc_core::sc_module_name& name, Replay& replay, Seat& seat,
                       const Target::CoreFacts& facts, uint64_t first_cycle, std::exception_ptr& failure)
    : sc_module(name), seat_(seat), scalar_(replay, seat, first_cycle) {
    modules_.emplace_back("S", scalar_, failure);
    // Pipes that the core lacks are built too, because a run goes on after an invalid instruction.
    for (size_t i = 1; i < isa::kPipeCount; ++i) {
        const auto pipe = static_cast<isa::Pipe>(i);
        const int depth = facts.queue_depth[i] > 0 ? facts.queue_depth[i] : kDmaDepth;
        PipeUnit& unit = pipes_.emplace_back(replay, seat, pipe, scalar_, depth);
        scalar_.attach(unit);
        modules_.emplace_back(std::string(isa::name(pipe)).c_str(), unit, failure);
    }
}

CoreTime CoreModule::finish() {
    CoreTime time{.name = seat_.name};
    time.pipes[isa::index_of(isa::Pipe::S)] = scalar_.time();
    for (PipeUnit& pipe : pipes_) {
        pipe.finish_trace();
        time.pipes[isa::index_of(pipe.pipe())] = pipe.time();
    }
    return time;
}

CoreLoad CoreModule::load() const {
    CoreLoad load{seat_.kind, scalar_.end().cycle, {scalar_.occupied()}};
    for (const PipeUnit& pipe : pipes_) load.occupied[isa::index_of(pipe.pipe())] = pipe.occupied();
    return load;
}

ChipModule::ChipModule(const sc_core::sc_module_name& name, const Chip& chip, Recorder& recorder,
                       Timeline* timeline)
    : sc_module(name),
      chip_(chip),
      memory_(chip, timeline),
      replay_{*chip.costs, recorder, memory_, timeline, CriticalPath(timeline != nullptr)} {
    const int clusters = clusters_of(recorder.seats());
    for (Seat& seat : recorder.seats()) {
        const uint64_t first = whole_cycles(chip.costs->launch.first_cycle(clusters, seat.place));
        cores_.emplace_back(("core" + std::to_string(cores_.size())).c_str(), replay_, seat,
                            chip.target.core(seat.kind), first, failure_);
    }
}

Timing ChipModule::run() {
    Timing timing;
    for (;;) {
        sc_core::sc_start();
        if (failure_) std::rethrow_exception(failure_);
        // Only the machine's last turns, or steps that a jam holds back, can be left.
        replay_.recorder.run_out();
        const std::optional<isa::SiteId> site = lift_jam();
        if (!site) break;
        if (std::ranges::count(timing.jammed_queues, *site) == 0) timing.jammed_queues.push_back(*site);
    }
    collect(timing);
    return timing;
}

// The step that the machine took first, of those still to replay, waits for nothing but its issue.
std::optional<isa::SiteId> ChipModule::lift_jam() {
    std::optional<ScalarUnit::Jam> first;
    ScalarUnit* jammed = nullptr;
    for (CoreModule& core : cores_) {
        const auto jam = core.scalar().jam();
        if (jam && (!first || jam->serial < first->serial)) {
            first = jam;
            jammed = &core.scalar();
        }
    }
    if (!first) return std::nullopt;
    first->pipe->double_depth();
    jammed->wake();
    return first->site;
}

void ChipModule::collect(Timing& timing) {
    Moment end;
    std::vector<CoreLoad> loads;
    for (CoreModule& core : cores_) {
        CoreTime time = core.finish();
        if (time.name.empty()) continue;  // the run stopped before a block reached it
        timing.cores.push_back(std::move(time));
        loads.push_back(core.load());
        delay_until(end, core.scalar().end());
    }
    timing.cycles = end.cycle;
    timing.microseconds = static_cast<double>(end.cycle) / chip_.clock_mhz;
    timing.profile =
        std::make_shared<Profile>(Profile{CriticalPath::totals(end), std::move(replay_.stalls),
                                          memory_.finish(), replay_.recorder.demand(), std::move(loads)});
    if (replay_.timeline == nullptr) return;
    replay_.path.for_each_stretch(end, [&](const CriticalPath::Stretch& stretch) {
        const Activity& activity = stretch.activity;
        replay_.timeline->add_critical(
            {activity.label(), activity.pipe, activity.site, stretch.begin, stretch.end});
    });
}

Timing run_timed(Machine& machine, const Chip& chip, Timeline* timeline) {
    Recorder recorder(machine, chip);
    const Context context;
    ChipModule module("chip", chip, recorder, timeline);
    Timing timing = module.run();
    if (machine.outcome().kind != Outcome::Kind::Finished) timing.jammed_queues.clear();
    return timing;
}

}  // namespace aicsim::models
