// Elementary functions from the four basic operations alone, so that every host gives the same bits.
// They work in double and are good to far more than a float's precision.
#pragma once

namespace aicsim::isa {

double exponential(double x);
double logarithm(double x);
// With the special cases of C's pow.
double power(double base, double exponent);

}  // namespace aicsim::isa
