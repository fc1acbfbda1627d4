// For small records that a run makes and drops by the million. Launches take turns, so nothing is locked.
#pragma once

#include <boost/pool/pool.hpp>
#include <boost/smart_ptr/intrusive_ptr.hpp>
#include <boost/smart_ptr/intrusive_ref_counter.hpp>
#include <new>

namespace aicsim::models {

// A base for a record that is held by boost::intrusive_ptr.
template <class Record>
class Pooled : public boost::intrusive_ref_counter<Record, boost::thread_unsafe_counter> {
    friend Record;
    Pooled() = default;

#ifndef __SANITIZE_ADDRESS__
public:
    static void* operator new(size_t /*bytes*/) {
        void* record = kPool->malloc();
        if (record == nullptr) throw std::bad_alloc();
        return record;
    }
    static void operator delete(void* record) {
        kPool->free(record);
    }

private:
    // Never destroyed, since a program may launch from the destructor of a static.
    static boost::pool<>* const kPool;
#endif
};

#ifndef __SANITIZE_ADDRESS__
template <class Record>
boost::pool<>* const Pooled<Record>::kPool = new boost::pool<>(sizeof(Record));
#endif

}  // namespace aicsim::models
