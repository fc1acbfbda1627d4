// Before each TPRINT, a line that says where it is, what it prints, and on which core and trip.
#include <fmt/format.h>

#include "sim/checkers/checker.hpp"

namespace aicsim::sim {
namespace {

class PrintLabeller : public Checker {
public:
    using Checker::Checker;

    [[nodiscard]] models::Interest interest() const override { return {}; }

    void on_notice(const models::CoreView& core, isa::SiteId site, std::string_view mnemonic,
                   const isa::Notice& notice) override {
        const auto* print = dynamic_cast<const isa::PrintNotice*>(&notice);
        if (print == nullptr) return;
        const Location place = context_.cite.at({site, mnemonic}, "");
        *print->label = fmt::format("{}:{}: {} on {}, trip {}\n", place.file, place.line,
                                    context_.cite.operand({site, mnemonic}, 0, print->region), core.full_name,
                                    trips_[{core.name, place}]++);
        context_.result.prints = true;
    }

private:
    std::map<std::pair<std::string, SourceLine>, uint64_t> trips_;
};

const CheckerRegistration<PrintLabeller> kRegistered;

}  // namespace
}  // namespace aicsim::sim
