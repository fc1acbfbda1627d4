#include "models/execution/device.hpp"

namespace aicsim::models {

using isa::CoreKind;
using isa::LaunchKind;

boost::container::small_vector<Place::Member, 3> Place::members() const {
    if (kind != LaunchKind::Mixed)
        return {{kind == LaunchKind::Cube ? CoreKind::Cube : CoreKind::Vector, number}};
    return {
        {CoreKind::Cube, number}, {CoreKind::Vector, 2 * number, 0}, {CoreKind::Vector, 2 * number + 1, 1}};
}

std::string core_name(CoreKind kind, int physical, int rank) {
    const std::string name = (kind == CoreKind::Cube ? "AIC" : "AIV") + std::to_string(physical);
    return rank < 0 ? name : name + " of rank " + std::to_string(rank);
}

Device::Device(const Target& target, const ObserverList& observers) : counters(observers), target_(target) {
    cores_[isa::index_of(CoreKind::Cube)].resize(target.places(LaunchKind::Cube));
    cores_[isa::index_of(CoreKind::Vector)].resize(target.places(LaunchKind::Vector));
}

Core& Device::core(const Place::Member& member) {
    std::unique_ptr<Core>& core = cores_[isa::index_of(member.kind)].at(member.physical);
    if (!core) core = std::make_unique<Core>(target_, member.kind);
    return *core;
}

std::vector<Place> Device::free_places(LaunchKind kind, int count) const {
    const auto is_free = [this](const Place::Member& member) {
        const std::unique_ptr<Core>& core = cores_[isa::index_of(member.kind)][member.physical];
        return !core || core->occupant() == nullptr;
    };
    std::vector<Place> places;
    for (Place place{kind, 0}; place.number < target_.places(kind); ++place.number) {
        if (std::ranges::all_of(place.members(), is_free)) places.push_back(place);
        if (std::ssize(places) == count) break;
    }
    return places;
}

}  // namespace aicsim::models
