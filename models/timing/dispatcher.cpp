#include "models/timing/dispatcher.hpp"

namespace aicsim::models {

Dispatcher::Dispatcher(const sc_core::sc_module_name& name, Replay& replay)
    : sc_module(name), replay_(replay), chips_(system_.options().devices) {
    for (Chip& chip : chips_) {
        for (auto& seats : chip.seats) seats.reserve(replay.chip.target.places(isa::LaunchKind::Vector));
    }
    SC_METHOD(step);
    sensitive << due_;
}

void Dispatcher::attach(int device, CoreAgenda& agenda, Sleeper& scalar_unit) {
    seats_[&agenda] =
        &chips_.at(device).seats.at(isa::index_of(agenda.kind)).emplace_back(Seat{&agenda, &scalar_unit});
}

void Dispatcher::release(const CoreAgenda& agenda, uint64_t cycle) {
    const size_t number = *seats_.at(&agenda)->span;
    Schedule::CoreSpan& span = schedule_.cores[number];
    span.end = cycle;
    events_.push({cycle, span.task, number});
    const uint64_t now = sc_core::sc_time_stamp().value();
    due_.notify(sc_core::sc_time::from_value(std::max(cycle, now) - now));
}

void Dispatcher::step() {
    if (replay_.failure) return;
    try {
        now_ = sc_core::sc_time_stamp().value();
        dispatch();
        if (!events_.empty()) due_.notify(sc_core::sc_time::from_value(events_.top().cycle - now_));
    } catch (...) {
        replay_.failure = std::current_exception();
    }
}

void Dispatcher::dispatch() {
    const auto is_due = [this] { return !events_.empty() && events_.top().cycle <= now_; };
    // The first tasks come with the executor's first round.
    if (system_.task_count() == 0) replay_.recorder.advance();
    do {
        learn_of_tasks();
        while (is_due()) {
            const Event event = events_.top();
            events_.pop();
            event.span ? free_core(*event.span) : end(event.task);
        }
        std::erase_if(completing_, [this](TaskId id) { return complete(id); });
        if (is_due()) continue;
        for (Chip& chip : chips_) chip.queues.serve([this](TaskId id) { return place(id); });
    } while (is_due() || progress_.size() < system_.task_count());
}

void Dispatcher::learn_of_tasks() {
    while (progress_.size() < system_.task_count()) {
        const auto id = static_cast<TaskId>(progress_.size());
        const Task& task = system_.task(id);
        schedule_.tasks.emplace_back();
        Progress& progress = progress_.emplace_back();
        progress.cores_left = int64_t{task.blocks} * isa::cores_per_block(task.kind);
        for (const TaskId dependency : system_.dependencies(id)) {
            Progress& earlier = progress_[isa::index_of(dependency)];
            const uint64_t end = schedule_.tasks[isa::index_of(dependency)].end;
            if (!earlier.has_ended) {
                earlier.dependents.push_back(id);
                ++progress.awaited;
            } else if (end >= progress.ready.cycle) {
                progress.ready = {end, dependency};
            }
        }
        if (progress.awaited == 0) make_ready(id);
    }
}

void Dispatcher::make_ready(TaskId id) {
    const Task& task = system_.task(id);
    const Schedule::Cause& ready = progress_[isa::index_of(id)].ready;
    schedule_.tasks[isa::index_of(id)] = {now_, now_, ready, ready};
    if (task.blocks > 0) return chips_[task.device].queues.add(id, task.kind);
    completing_.push_back(id);
}

bool Dispatcher::is_free(Chip& chip, Place place) const {
    return std::ranges::all_of(place.members(), [&](const Place::Member& member) {
        return chip.seats[isa::index_of(member.kind)][member.physical].is_free;
    });
}

bool Dispatcher::place(TaskId id) {
    const Task& task = system_.task(id);
    const int places = replay_.chip.target.places(task.kind);
    int& placed = progress_[isa::index_of(id)].blocks_placed;
    std::vector<Place> free;
    for (Place place{task.kind, 0}; place.number < places && placed + std::ssize(free) < task.blocks;
         ++place.number) {
        if (is_free(chips_[task.device], place)) free.push_back(place);
    }
    if (task.starts_together && placed == 0 && std::ssize(free) < std::min(task.blocks, places)) return false;
    for (int i = 0; i < std::ssize(free); ++i) {
        std::list<Backlog> block = replay_.recorder.take_block(id, placed);
        // Its runtime has passed it over, or the run has stopped.
        if (block.empty()) {
            if (placed == 0) events_.push({now_, id});
            return true;
        }
        start(id, std::move(block), free[i], i);
        ++placed;
    }
    return placed == task.blocks;
}

void Dispatcher::start(TaskId id, std::list<Backlog> block, Place place, int among_starting) {
    const Progress& progress = progress_[isa::index_of(id)];
    const int device = system_.task(id).device;
    const Schedule::Cause cause = now_ > progress.ready.cycle && last_freed_ && last_freed_ != id
                                      ? Schedule::Cause{now_, last_freed_, true}
                                      : progress.ready;
    if (progress.blocks_placed == 0) schedule_.tasks[isa::index_of(id)] = {now_, now_, cause, cause};
    for (const Place::Member& member : place.members()) {
        Seat& seat = chips_[device].seats[isa::index_of(member.kind)][member.physical];
        Backlog& backlog = block.front();
        backlog.follows_own_task = seat.span && schedule_.cores[*seat.span].task == id;
        backlog.dispatched_at = now_;
        backlog.place = place.kind == isa::LaunchKind::Mixed && member.kind == isa::CoreKind::Vector
                            ? 2 * among_starting + member.subblock
                            : among_starting;
        if (!backlog.follows_own_task) seat.cause = cause;
        seat.is_free = false;
        seat.span = schedule_.cores.size();
        schedule_.cores.push_back(
            {id, progress.blocks_placed, device, member.kind, member.physical, now_, now_});
        if (seat.agenda->name.empty())
            seat.agenda->name = core_name(member.kind, member.physical, chips_.size() > 1 ? device : -1);
        seat.agenda->backlogs.splice(seat.agenda->backlogs.end(), block, block.begin());
        seat.scalar_unit->wake();
    }
}

void Dispatcher::free_core(size_t number) {
    const Schedule::CoreSpan& span = schedule_.cores[number];
    Seat& seat = chips_[span.device].seats[isa::index_of(span.kind)][span.physical];
    seat.is_free = true;
    last_freed_ = span.task;
    if (--progress_[isa::index_of(span.task)].cores_left > 0) return;
    schedule_.tasks[isa::index_of(span.task)].cause = seat.cause;
    completing_.push_back(span.task);
}

bool Dispatcher::complete(TaskId id) {
    while (!system_.has_ended(id)) {
        if (!replay_.recorder.advance()) return false;
    }
    uint64_t cycle = now_;
    for (const auto& signal : replay_.recorder.signals_awaited_by(id)) {
        if (!signal->token) {
            if (std::ranges::count(signal->waiting, this) == 0) signal->waiting.push_back(this);
            return false;
        }
        cycle = std::max(cycle, signal->token->raised.cycle + replay_.cross_core_cycles);
    }
    events_.push({cycle, id});
    return true;
}

void Dispatcher::end(TaskId id) {
    schedule_.tasks[isa::index_of(id)].end = now_;
    progress_[isa::index_of(id)].has_ended = true;
    for (const TaskId dependent : std::exchange(progress_[isa::index_of(id)].dependents, {})) {
        Progress& next = progress_[isa::index_of(dependent)];
        next.ready = {now_, id};
        if (--next.awaited == 0) make_ready(dependent);
    }
}

Schedule Dispatcher::take_schedule() {
    schedule_.is_whole = std::ranges::all_of(progress_, &Progress::has_ended);
    return std::move(schedule_);
}

}  // namespace aicsim::models
