// A faulty entry in a header that lies in another folder. -DFIXED cures it.
#include "impl.h"
