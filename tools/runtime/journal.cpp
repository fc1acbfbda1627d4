#include "tools/runtime/journal.hpp"

#include <unistd.h>

#include <cstdio>

#include "tools/gather/shared_journal.hpp"
#include "traces/text.hpp"

namespace aicsim::runtime {

Journal::Journal(Options options) : options_(std::move(options)) {
    traces::check_paths(options_.publication);
}

bool Journal::records() {
    return gather::is_recording();
}

void Journal::add_for_now(const sim::KernelResult& result) {
    has_some_for_now_ = gather::append_if_asked({.kind = gather::Entry::Kind::ForNow, .result = result});
}

void Journal::withdraw_those_for_now() {
    if (std::exchange(has_some_for_now_, false))
        gather::append_if_asked({.kind = gather::Entry::Kind::Withdrawal});
}

void Journal::begin_in_child() {
    options_.publication = options_.publication.without_files();
    report_ = {};
    first_idle_.reset();
}

// A warm-up launch is empty on purpose. Only a program in which nothing ever runs is suspect.
void Journal::add(sim::KernelResult result, const std::string& section) {
    if (gather::append_if_asked({.result = result, .section = section})) {
        if (options_.timing) print(result);
        return;
    }
    if (result.stopped_for(sim::StopCause::NothingRan) && result.findings.empty()) {
        if (!first_idle_) first_idle_ = std::move(result);
        return;
    }
    sim::Report one{{std::move(result)}};
    traces::apply_policies(one, options_.publication);
    const sim::KernelResult& judged = one.kernels.front();
    const size_t printed = printed_.size();
    if (options_.timing || judged.obstacle || !judged.findings.empty()) print(judged);

    const bool keeps_all = options_.publication != options_.publication.without_files();
    if (keeps_all || report_.kernels.empty() || printed_.size() > printed) report_.kernels.push_back(judged);
}

// A launch that a loop repeats is printed once.
void Journal::print(sim::KernelResult result) {
    if (!options_.timing) {
        result.timing.reset();
        result.events.clear();
    }
    const std::string text = traces::render_run(result, traces::TextStyle::for_descriptor(STDERR_FILENO));
    if (printed_.insert(text).second) std::fputs(text.c_str(), stderr);
}

int Journal::close() {
    if (gather::is_asked()) return 0;
    if (report_.kernels.empty() && first_idle_) {
        report_.kernels.push_back(*first_idle_);
        traces::apply_policies(report_, options_.publication);
        print(report_.kernels.front());
    }
    return traces::write_reports(report_, options_.publication);
}

}  // namespace aicsim::runtime
