#include "tools/runtime/streams.hpp"

#include <fmt/format.h>

#include "acl/acl.h"
#include "sim/launch/settings.hpp"
#include "tools/runtime/device.hpp"

namespace aicsim::runtime {
namespace {

bool is_ready(const Operation& operation) {
    return std::ranges::all_of(operation.awaited, &Operation::has_ended);
}

bool traps(const sim::Finding& finding) {
    const bool is_placement = finding.rule == isa::rule::kUbMisaligned ||
                              finding.rule == isa::rule::kMisaligned ||
                              finding.rule == isa::rule::kOutOfBounds;
    return is_placement && finding.severity == sim::Severity::Error && !finding.depends_on_data;
}

// A device reports only what stops a kernel. Any other finding fails the process when it exits.
std::optional<Failure> device_failure(const sim::KernelResult& result, isa::LaunchKind kind) {
    const bool is_vector = kind == isa::LaunchKind::Vector;
    const int exception = is_vector ? ACL_ERROR_RT_VECTOR_CORE_EXCEPTION : ACL_ERROR_RT_AICORE_EXCEPTION;
    if (const auto trap = std::ranges::find_if(result.findings, traps); trap != result.findings.end())
        return Failure(exception, trap->message);
    const std::string cause = failure_of(result);
    if (cause.empty()) return std::nullopt;
    const bool hangs = !result.obstacle || result.stopped_for(sim::StopCause::NeedsPeer) ||
                       result.stopped_for(sim::StopCause::Spin) ||
                       result.stopped_for(sim::StopCause::TimeLimit);
    return Failure(!hangs      ? exception
                   : is_vector ? ACL_ERROR_RT_VECTOR_CORE_TIMEOUT
                               : ACL_ERROR_RT_AICORE_TIMEOUT,
                   cause);
}

}  // namespace

Streams::Streams(Device& device) : device_(device), races_(device.gm) {}

Stream& Streams::stream(void* handle) {
    const auto found = streams_.find(handle == default_handle() ? nullptr : handle);
    if (found == streams_.end())
        throw Failure(ACL_ERROR_RT_PARAM_INVALID, "the stream was never created, or was destroyed");
    return found->second;
}

OperationPtr& Streams::event(void* handle) {
    const auto found = events_.find(handle);
    if (found == events_.end())
        throw Failure(ACL_ERROR_RT_PARAM_INVALID, "the event was never created, or was destroyed");
    return found->second;
}

void* Streams::new_stream() {
    return streams_.emplace(device_.new_handle(), Stream{++streams_made_}).first->first;
}

void* Streams::new_event() {
    return events_.emplace(device_.new_handle(), nullptr).first->first;
}

void Streams::destroy_stream(void* handle) {
    wait_for(stream(handle).last);
    streams_.erase(handle);
}

void Streams::destroy_event(void* handle) {
    event(handle);
    events_.erase(handle);
}

OperationPtr Streams::submit(Stream& stream, Operation operation, const OperationPtr& also) {
    operation.stream = stream.id;
    operation.number = stream.last ? stream.last->number + 1 : 1;
    operation.serial = operation.launch ? launches_++ : launches_;
    operation.known = host_knows_;
    operation.microseconds = host_microseconds_;
    for (const OperationPtr& awaited : {stream.last, also}) {
        if (!awaited) continue;
        operation.awaited.push_back(awaited);
        learn(operation.known, awaited->known);
    }
    operation.known[stream.id] = operation.number;
    operation.footprint.close();
    const bool can_wait = !operation.launch || operation.launch->can_wait();
    stream.last = put_off_.emplace_back(std::make_shared<Operation>(std::move(operation)));
    advance(false);
    if (!can_wait && !stream.last->has_ended) settle();
    return stream.last;
}

// A kernel that has been put off has shown the host nothing yet.
void Streams::perform(Operation operation) {
    const auto reads_device = [&](const Footprint::Part& part) {
        return !part.writes() && device_.gm.owner(part.region.begin()) != nullptr;
    };
    if (operation.frees || std::ranges::any_of(operation.footprint.parts(), reads_device)) settle();
    wait_for(submit(host_, std::move(operation)));
}

void Streams::wait_for(const OperationPtr& operation) {
    if (!operation) return;
    if (!operation->has_ended) settle();
    learn(host_knows_, operation->known);
    host_microseconds_ = std::max(host_microseconds_, operation->microseconds);
    if (put_off_.empty()) races_.forget(host_knows_);
}

void Streams::synchronise(Stream& stream) {
    wait_for(stream.last);
    if (const auto failure = failures_.extract(stream.id)) throw failure.mapped();
}

void Streams::synchronise_all() {
    for (auto& [handle, stream] : streams_) wait_for(stream.last);
    for (auto& [handle, stream] : streams_) synchronise(stream);
}

void Streams::settle() {
    while (!put_off_.empty()) advance(true);
}

void Streams::advance(bool is_final) {
    for (bool has_moved = true; has_moved && !put_off_.empty();) {
        const auto next = std::ranges::find_if(
            put_off_, [](const OperationPtr& one) { return is_ready(*one) && !one->has_stalled; });
        if (next != put_off_.end()) {
            run_alone(OperationPtr(*next), false);
        } else {
            has_moved = run_together(is_final);
        }
    }
}

bool Streams::run_alone(const OperationPtr& operation, bool is_final) {
    const HostLaunch* launch = operation->launch.get();
    if (launch == nullptr) {
        if (operation->perform) operation->perform();
        finish({operation}, std::nullopt);
        return true;
    }
    LaunchRun run;
    if (launch->blocks() < 1 || launch->blocks() > sim::kMostBlocks) {
        const sim::Obstacle refusal{
            fmt::format("a launch takes 1 to {} blocks, not {}", sim::kMostBlocks, launch->blocks())};
        run.result = launch->identified({.obstacle = refusal}, device_.chip(launch->kernel().module.arch));
    } else {
        run = run_launches(device_, {operation}, !is_final && launch->can_wait() && launch->may_poll());
    }
    operation->has_stalled = run.was_undone;
    if (run.was_undone) {
        device_.journal.add_for_now(run.result);
    } else {
        finish({operation}, std::move(run));
    }
    return operation->has_ended;
}

// Every launch that can start has stalled. Those behind them join in, unless a copy lies between.
bool Streams::run_together(bool is_final) {
    std::vector<OperationPtr> launches, left_out;
    for (const OperationPtr& operation : put_off_) {
        const auto precedes = [&](const OperationPtr& other) { return other->is_known_to(operation->known); };
        const HostLaunch* launch = operation->launch.get();
        const bool is_valid =
            launch != nullptr && launch->blocks() >= 1 && launch->blocks() <= sim::kMostBlocks;
        if (is_valid && std::ranges::none_of(left_out, precedes)) {
            launches.push_back(operation);
        } else if (operation->perform || launch != nullptr) {
            left_out.push_back(operation);
        }
    }
    if (std::ranges::count_if(launches, &Operation::has_stalled) < 2)
        return is_final && run_alone(launches.front(), true);
    LaunchRun run = run_launches(device_, launches, !is_final);
    if (run.was_undone) return false;
    finish(launches, std::move(run));
    return true;
}

void Streams::finish(const std::vector<OperationPtr>& operations, std::optional<LaunchRun> run) {
    double start = 0;
    std::vector<StreamRaces::Race> races;
    for (const OperationPtr& operation : operations) {
        start = std::max(start, operation->microseconds);
        for (const OperationPtr& awaited : std::exchange(operation->awaited, {})) {
            learn(operation->known, awaited->known);
            start = std::max(start, awaited->microseconds);
        }
        std::ranges::move(races_.find(*operation), std::back_inserter(races));
    }
    for (const OperationPtr& operation : operations) {
        operation->has_ended = true;
        operation->microseconds =
            start + (run && run->result.timing ? run->result.timing->microseconds : operation->duration);
        std::erase(put_off_, operation);
        const auto failure =
            run ? device_failure(run->result, operation->launch->kernel().kind) : std::nullopt;
        if (failure) failures_.emplace(operation->stream, *failure);
    }
    if (run || operations.front()->perform) {
        for (const OperationPtr& waiting : put_off_) waiting->has_stalled = false;
    }
    report(std::move(races), std::move(run));
    for (const OperationPtr& operation : operations) races_.remember(operation);
}

// A copy has no result of its own, so its races get one under the name of the kernel that it races with.
void Streams::report(std::vector<StreamRaces::Race> races, std::optional<LaunchRun> run) {
    for (StreamRaces::Race& race : races) {
        if (run) {
            run->result.findings.push_back(std::move(race.finding));
            continue;
        }
        sim::KernelResult result{.file = program_invocation_short_name,
                                 .findings = {std::move(race.finding)}};
        if (race.launch != nullptr)
            result =
                race.launch->identified(std::move(result), device_.chip(race.launch->kernel().module.arch));
        device_.journal.add(std::move(result));
    }
    if (!run) return;
    std::ranges::stable_sort(run->result.findings, {}, &sim::Finding::severity);
    device_.journal.add(std::move(run->result), run->section);
    if (std::ranges::none_of(put_off_, [](const OperationPtr& one) { return one->launch != nullptr; }))
        device_.journal.withdraw_those_for_now();
}

}  // namespace aicsim::runtime
