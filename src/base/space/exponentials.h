#pragma once

// Like those of trigonometry.h, these functions use only operations that IEEE 754 defines exactly, so that they give
// the same bits on every machine. The relative error of `exponential` is under 2e-13.
namespace stillpoint::engine {

/// Returns e to the power of a finite `x`.
double exponential(double x);

/// Returns the natural logarithm of a positive, finite `x`.
double logarithm(double x);

/// The base must be positive and finite.
inline double power(double base, double exponent) { return exponential(exponent * logarithm(base)); }

}  // namespace stillpoint::engine
